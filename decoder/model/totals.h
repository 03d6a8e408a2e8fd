/* Calls, errors and time by function name, over any number of traces. Callbacks are not calls. */
#ifndef DECODER_MODEL_TOTALS_H
#define DECODER_MODEL_TOTALS_H

#include <uthash.h>

#include "decoder/read/trace.h"

struct status_count {
    int32_t status;
    uint64_t calls;
};

struct function_totals {
    const char *name;
    uint64_t calls, errors, unreturned;
    uint64_t total_ns, longest_ns;   /* with whatever ran inside the call */
    struct status_count statuses[8]; /* the first errors seen */
    UT_hash_handle hh;
};

/* Starts zeroed. */
struct totals {
    struct function_totals *functions; /* follow hh.next */
    struct function_totals *by_id[FN_COUNT + 1];
    uint64_t traces;
    bool is_incomplete;
};

/* Reads it to the end. */
void totals_add_trace(struct totals *totals, struct trace *trace);
/* Sorts the functions, the costliest first, and returns their sum. */
struct function_totals totals_finish(struct totals *totals);
void totals_free(struct totals *totals);

#endif
