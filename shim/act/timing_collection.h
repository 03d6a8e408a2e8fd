/* Collecting in passing, for a program that goes on enqueuing without a wait. */
#ifndef SHIM_ACT_TIMING_COLLECTION_H
#define SHIM_ACT_TIMING_COLLECTION_H

#include "shim/compiler.h"
#include "shim/entry/call.h"

extern _Atomic uint64_t timing_poll_due;

COLD void timing_poll(const struct call *call);

HOT_INLINE void timing_poll_if_due(const struct call *call)
{
    if (call->entry_ticks >= timing_poll_due)
        timing_poll(call);
}

#endif
