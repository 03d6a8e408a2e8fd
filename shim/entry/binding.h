/* Traced function pointers. A binding is a thunk tied to one real function, so each loader,
 * driver and callback keeps its own calls, and no user_data has to be replaced. */
#ifndef SHIM_ENTRY_BINDING_H
#define SHIM_ENTRY_BINDING_H

#include "shim/compiler.h"
#include "shim/entry/call.h"

enum binding_kind { BINDING_PLAIN, BINDING_LAYER };

struct binding {
    atomic_int state;
    enum binding_kind kind;
    const struct api_function *function;
    api_entry target;
    /* Which of the function's signatures the driver has: NULL until the first call finds out. */
    const struct api_function *_Atomic signature;
    atomic_bool is_untraced;
};

/* A pointer that records a call of `function` and goes on to `target`. When the thunks have run
 * out it is `target` itself, and the trace says so. */
api_entry binding_wrap(const struct api_function *function, api_entry target,
                       enum binding_kind kind);

/* Called by thunk `number`, which jumps to the result. */
api_entry binding_enter(uint32_t number);

/* A wrapper's frame takes the place of its thunk's. A signal handler's is further away. */
HOT_INLINE bool passage_leads_to(const struct passage *passage, const struct call *call)
{
    const uintptr_t reach = 512;
    return (uintptr_t)__builtin_dwarf_cfa() - passage->stack + reach < 2 * reach &&
           passage->binding->signature == call->function;
}

/* Sets the call's binding, and its target if it has one. */
HOT_INLINE void binding_claim(struct call *call)
{
    struct thread *thread = call->thread;
    call->binding = NULL;
    call->target = NULL;
    if (UNLIKELY(!thread) || LIKELY(!thread->passage_count))
        return;
    struct passage *passage = &thread->passages[(thread->passage_count - 1) % THREAD_PASSAGES];
    if (!passage_leads_to(passage, call))
        return;
    call->binding = passage->binding;
    call->target = passage->binding->target;
    if (call->function->origin == ORIGIN_CALLBACK)
        call->site = (uintptr_t)call->target;
    passage->stack = 0;
    atomic_signal_fence(memory_order_seq_cst);
    thread->passage_count--;
}

static inline bool binding_is_layer(const struct call *call)
{
    return call->binding && call->binding->kind == BINDING_LAYER;
}

#endif
