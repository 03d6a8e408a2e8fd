/* Which calls a thread has open. A longjmp or an exception leaves a call without a word to the
 * shim, so depth is judged by stack addresses and not by counting. */
#ifndef SHIM_ENTRY_NESTING_H
#define SHIM_ENTRY_NESTING_H

#include "shim/compiler.h"
#include "shim/entry/call.h"

HOT_INLINE uintptr_t nesting_seal(const struct call *call)
{
    return ~(uintptr_t)call;
}

HOT_INLINE void nesting_push(struct call *call)
{
    struct thread *thread = call->thread;
    call->seal = nesting_seal(call);
    call->depth = thread->depth;
    thread->open_calls[call->depth] = call;
    atomic_signal_fence(memory_order_seq_cst);
    thread->depth = call->depth + 1;
    atomic_signal_fence(memory_order_seq_cst);
    /* Again, since a call from a signal handler can have taken the place just before. */
    thread->open_calls[call->depth] = call;
}

HOT_INLINE void nesting_pop(const struct call *call)
{
    call->thread->depth = call->depth;
}

/* Records that the calls beyond this depth were abandoned. */
void nesting_unwind(struct thread *thread, uint32_t depth);
/* Drops the calls that cannot be open with the stack at `here`, and gives the innermost left. */
struct call *nesting_settle(struct thread *thread, uintptr_t here);
/* The calling thread, if it is running a loader's or driver's code inside a call. */
struct thread *nesting_thread_in_driver(uintptr_t here);

/* Whether this is the open call passing through the shim again, or the loader's own business.
 * If so it sets the target. */
bool nesting_forwards(struct call *call);

#endif
