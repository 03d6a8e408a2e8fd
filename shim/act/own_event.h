/* For acts that follow a command after its enqueue has returned. */
#ifndef SHIM_ACT_OWN_EVENT_H
#define SHIM_ACT_OWN_EVENT_H

#include "shim/compiler.h"
#include "shim/entry/call.h"

/* As call_proceed. Returns a reference of the shim's own to the command's event, or 0. */
uint64_t call_proceed_with_event(struct call *call);

/* Its two halves, for a caller that makes the call itself. `output` is the event's argument. */
HOT_INLINE void own_event_ask(uint64_t *output, void **lent)
{
    *lent = NULL;
    if (!*output)
        *output = (uintptr_t)lent;
}

uint64_t own_event_share(const struct call *call, uintptr_t programs_output);

HOT_INLINE uint64_t own_event_take(const struct call *call, uint64_t *output, void *const *lent,
                                   bool succeeded)
{
    if (*output != (uintptr_t)lent)
        return succeeded ? own_event_share(call, (uintptr_t)*output) : 0;
    *output = 0;
    return succeeded ? (uintptr_t)*lent : 0;
}

#endif
