/* One traced call, from its wrapper to the driver and back. */
#ifndef SHIM_ENTRY_CALL_H
#define SHIM_ENTRY_CALL_H

#include "shim/thread.h"

#define LENT_COUNT_UNSET UINT64_MAX

struct call {
    uintptr_t seal; /* tells a live call from what a longjmp left on the stack */
    const struct api_function *function;
    uint64_t *words; /* the arguments that the driver will get */
    uint64_t result;
    uintptr_t site;
    uint64_t entry_ticks; /* set only for acts */
    api_entry target;
    const struct binding *binding; /* NULL for a call through an export */
    struct thread *thread;
    uint32_t depth;
    uint32_t pending_acts;

    /* Stand-ins for outputs that the program passed as NULL and the trace needs. */
    int32_t lent_status;
    uint64_t lent_count;

    struct stream *stream;
    struct context *context;
};

/* Records a call of any function, and makes it. `words` holds the arguments, zero-extended. */
uint64_t call_trace(enum function_id id, uint64_t *words, uintptr_t site);

/* Once the driver has returned: the return value or *errcode_ret, and 0 where there is neither. */
int32_t call_status(const struct call *call);
/* Makes the call fail with this status, in place of the driver. */
void call_fail(struct call *call, int32_t status);

#endif
