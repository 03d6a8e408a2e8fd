#ifndef SHIM_ARCH_SIGNAL_CONTEXT_H
#define SHIM_ARCH_SIGNAL_CONTEXT_H

#define X86_PC REG_RIP
#define X86_SP REG_RSP
#include "shim/arch/x86/signal_context.h"

static inline uint64_t interrupted_fp(const ucontext_t *context)
{
    const struct _libc_fpstate *fp = context->uc_mcontext.fpregs;
    return fp ? x86_pack_fp(fp->mxcsr, fp->cwd, fp->swd) : 0;
}

#endif
