#ifndef SHIM_ARCH_SIGNAL_CONTEXT_H
#define SHIM_ARCH_SIGNAL_CONTEXT_H

#include <signal.h>

#define X86_PC REG_EIP
#define X86_SP REG_ESP
#include "shim/arch/x86/signal_context.h"

/* The C library's type stops at the x87 registers. The kernel's goes on to MXCSR. */
static inline uint64_t interrupted_fp(const ucontext_t *context)
{
    const struct _fpstate *fp = (const void *)context->uc_mcontext.fpregs;
    if (!fp)
        return 0;
    return x86_pack_fp(fp->magic == X86_FXSR_MAGIC ? fp->mxcsr : 0, (uint16_t)fp->cw,
                       (uint16_t)fp->sw);
}

#endif
