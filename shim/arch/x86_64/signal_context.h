#ifndef SHIM_ARCH_SIGNAL_CONTEXT_H
#define SHIM_ARCH_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "shim/arch/arch.h"

static inline uintptr_t interrupted_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uintptr_t interrupted_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

static inline uint64_t interrupted_fp(const ucontext_t *context)
{
    const struct _libc_fpstate *fp = context->uc_mcontext.fpregs;
    return fp ? x86_pack_fp(fp->mxcsr, fp->cwd, fp->swd) : 0;
}

static inline void resume_at(ucontext_t *context, uintptr_t pc)
{
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)pc;
}

/* Makes the context look as if the call that has just been made had returned. */
static inline void undo_call(ucontext_t *context, bool (*is_readable)(uintptr_t address))
{
    uintptr_t sp = interrupted_sp(context);
    if (is_readable(sp)) {
        resume_at(context, *(const uintptr_t *)sp);
        context->uc_mcontext.gregs[REG_RSP] += (greg_t)sizeof sp;
    }
}

#endif
