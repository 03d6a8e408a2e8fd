/* How long at least one of many intervals was under way. They may overlap and come somewhat out of
 * order; only one that comes tens of thousands of intervals late is cut short. */
#ifndef DECODER_MODEL_BUSY_TIME_H
#define DECODER_MODEL_BUSY_TIME_H

#include <stdint.h>

#include "decoder/support/memory.h"

struct interval {
    uint64_t start, end;
};

/* Starts zeroed. */
struct busy_time {
    VECTOR(struct interval) recent;
    struct interval span; /* from the first start to the last end */
    uint64_t settled_until, settled_ns;
};

void busy_time_add(struct busy_time *busy, struct interval interval);
/* Returns the time, and frees what was kept. */
uint64_t busy_time_finish(struct busy_time *busy);

#endif
