/* Chooses calls by function, outcome, thread, object and index. A zeroed filter takes all. */
#ifndef DECODER_REPORT_FILTER_H
#define DECODER_REPORT_FILTER_H

#include "decoder/read/call.h"
#include "decoder/support/memory.h"

struct filter {
    bool is_active;
    bool failures_only;
    bool names_wanted_functions;
    bool wanted[FN_COUNT + 1];
    bool unwanted[FN_COUNT + 1];
    VECTOR(uint32_t) threads;
    VECTOR(struct handle) objects;
    uint64_t first, last; /* `last` is 0 without a range */
};

/* Each takes an option's value as the user typed it, and returns NULL or, for free(), what is
 * wrong with it. All but the range take lists with commas, and add to what was given before. */
char *filter_add_functions(struct filter *filter, const char *list);
char *filter_add_threads(struct filter *filter, const char *list);
char *filter_add_objects(struct filter *filter, const char *list);
char *filter_set_range(struct filter *filter, const char *range);
void filter_keep_failures(struct filter *filter);
void filter_free(struct filter *filter);

/* What is known on entry. `position` is the call's index, or for a callback the latest call's. */
bool filter_takes_entry(const struct filter *filter, const struct call *call, uint64_t position);
/* The rest. */
bool filter_takes_end(const struct filter *filter, const struct call *call);

#endif
