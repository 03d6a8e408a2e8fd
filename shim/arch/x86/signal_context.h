/* The general registers of a ucontext, once X86_PC and X86_SP say which they are. */
#ifndef SHIM_ARCH_X86_SIGNAL_CONTEXT_H
#define SHIM_ARCH_X86_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "shim/arch/arch.h"

static inline uintptr_t interrupted_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[X86_PC];
}

static inline uintptr_t interrupted_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[X86_SP];
}

static inline void resume_at(ucontext_t *context, uintptr_t pc)
{
    context->uc_mcontext.gregs[X86_PC] = (greg_t)pc;
}

/* Makes the context look as if the call that has just been made had returned. */
static inline void undo_call(ucontext_t *context, bool (*is_readable)(uintptr_t address))
{
    uintptr_t sp = interrupted_sp(context);
    if (is_readable(sp)) {
        resume_at(context, *(const uintptr_t *)sp);
        context->uc_mcontext.gregs[X86_SP] += (greg_t)sizeof sp;
    }
}

#endif
