/* A ucontext's registers have no portable names, so a fault is recorded without them. */
#ifndef SHIM_ARCH_SIGNAL_CONTEXT_H
#define SHIM_ARCH_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "shim/arch/arch.h"

static inline uintptr_t interrupted_pc(const ucontext_t *context)
{
    (void)context;
    return 0;
}

/* The context lies on the stack that the handler runs on, which is as near as can be known. */
static inline uintptr_t interrupted_sp(const ucontext_t *context)
{
    return (uintptr_t)context;
}

static inline uint64_t interrupted_fp(const ucontext_t *context)
{
    (void)context;
    return 0;
}

static inline void resume_at(ucontext_t *context, uintptr_t pc)
{
    (void)context, (void)pc;
}

static inline void undo_call(ucontext_t *context, bool (*is_readable)(uintptr_t address))
{
    (void)context, (void)is_readable;
}

#endif
