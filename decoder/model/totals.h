/* Everything that `summary` counts, over any number of traces. Callbacks are not calls. */
#ifndef DECODER_MODEL_TOTALS_H
#define DECODER_MODEL_TOTALS_H

#include "decoder/model/process_totals.h"
#include "decoder/model/work_totals.h"
#include "decoder/symbols/symbols.h"

struct status_count {
    int32_t status;
    uint64_t calls;
};

/* A function, or a function at one call site. */
struct function_totals {
    const char *name;
    uint64_t calls, errors, unreturned;
    uint64_t total_ns, longest_ns;   /* with whatever ran inside the call */
    struct status_count statuses[8]; /* the first errors seen */
    struct symbol *site;             /* NULL in a function's row */
    uint64_t device_ns;              /* of the commands that a site enqueued */
    uint64_t sort_key;
    UT_hash_handle hh;
};

/* Starts zeroed. */
struct totals {
    /* Set before the first trace. */
    enum totals_order order;
    bool by_site, by_rank;

    struct function_totals *functions, *sites; /* follow hh.next */
    struct function_totals *by_id[FN_COUNT + 1];
    struct work_totals work;
    VECTOR(struct process_totals) processes;
    uint64_t traces;
    bool is_incomplete;
};

/* Reads it to the end. */
void totals_add_trace(struct totals *totals, struct trace *trace);
/* Sorts the tables, and the processes by rank. Returns the sum of the functions. */
struct function_totals totals_finish(struct totals *totals);
/* Of all processes. The peak is the highest of theirs. */
struct process_sums totals_sums(const struct totals *totals);
void totals_free(struct totals *totals);

#endif
