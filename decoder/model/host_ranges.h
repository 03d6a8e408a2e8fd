/* The program's own memory that a call reads or writes. */
#ifndef DECODER_MODEL_HOST_RANGES_H
#define DECODER_MODEL_HOST_RANGES_H

#include "decoder/read/call.h"

struct host_range {
    uint64_t start, size;
};

static inline bool host_range_holds(struct host_range range, uint64_t address)
{
    return address - range.start < range.size;
}

/* Leaves alone the ranges that the call does not have. An image's may be too long, since the size
 * of its pixels is not among the arguments. */
void host_ranges_of(const struct call *call, struct host_range ranges[2]);

#endif
