/* The devices' work and the program's regions, summed by name over any number of traces. */
#ifndef DECODER_MODEL_WORK_TOTALS_H
#define DECODER_MODEL_WORK_TOTALS_H

#include "decoder/model/activity.h"
#include "decoder/model/durations.h"
#include "decoder/model/totals_order.h"
#include "decoder/support/map.h"

/* A kernel, a direction of transfer, another kind of command, or a region. */
struct work_row {
    const char *name;
    uint64_t count, failed;     /* `count` includes those without times */
    struct durations durations; /* on the device; for a region, on the host */
    uint64_t median_ns, p99_ns; /* set by work_totals_finish */
    uint64_t bytes;             /* of the timed transfers */
    uint64_t device_ns;         /* of the commands enqueued directly in a region */
    uint64_t sort_key;
    UT_hash_handle hh;
};

/* Starts zeroed. Follow each table's hh.next. */
struct work_totals {
    struct work_row *kernels, *transfers, *others, *regions;
    uint64_t outcomes[COMMAND_OUTCOME_COUNT];
    uint64_t squeezed;
};

void work_totals_add_command(struct work_totals *totals, const struct device_command *command);
void work_totals_add_region(struct work_totals *totals, const struct named_region *region);
void work_totals_finish(struct work_totals *totals, enum totals_order order);
void work_totals_free(struct work_totals *totals);

/* 0 if they took no time. */
uint64_t work_bytes_per_second(const struct work_row *row);

#endif
