#ifndef SHIM_ARCH_SIGNAL_CONTEXT_H
#define SHIM_ARCH_SIGNAL_CONTEXT_H

#include <signal.h>
#include <ucontext.h>

#include "shim/arch/arch.h"

static inline uintptr_t interrupted_pc(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

static inline uintptr_t interrupted_sp(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}

/* The kernel leaves a list of tagged records after the general registers. */
static inline uint64_t interrupted_fp(const ucontext_t *context)
{
    const unsigned char *records = context->uc_mcontext.__reserved;
    size_t last = sizeof context->uc_mcontext.__reserved - sizeof(struct fpsimd_context);
    for (size_t at = 0; at <= last;) {
        const struct fpsimd_context *record = (const void *)(records + at);
        if (record->head.magic == FPSIMD_MAGIC)
            return aarch64_pack_fp(record->fpcr, record->fpsr);
        if (!record->head.size)
            break;
        at += record->head.size;
    }
    return 0;
}

static inline void resume_at(ucontext_t *context, uintptr_t pc)
{
    context->uc_mcontext.pc = pc;
}

static inline void undo_call(ucontext_t *context, bool (*is_readable)(uintptr_t address))
{
    enum { LINK_REGISTER = 30 };
    (void)is_readable;
    resume_at(context, context->uc_mcontext.regs[LINK_REGISTER]);
}

#endif
