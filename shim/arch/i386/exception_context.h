#ifndef SHIM_ARCH_EXCEPTION_CONTEXT_H
#define SHIM_ARCH_EXCEPTION_CONTEXT_H

#include <string.h>
#include <windows.h>

#include "shim/arch/arch.h"
#include "shim/os/os.h"

#define CONTEXT_PC(context) ((context)->Eip)
#define CONTEXT_SP(context) ((context)->Esp)

static inline uint64_t context_fp(const CONTEXT *context)
{
    enum { FXSAVE_MXCSR_OFFSET = 24 };
    uint32_t mxcsr = 0;
    if ((context->ContextFlags & CONTEXT_EXTENDED_REGISTERS) == CONTEXT_EXTENDED_REGISTERS)
        memcpy(&mxcsr, context->ExtendedRegisters + FXSAVE_MXCSR_OFFSET, sizeof mxcsr);
    return x86_pack_fp(mxcsr, (uint16_t)context->FloatSave.ControlWord,
                       (uint16_t)context->FloatSave.StatusWord);
}

/* Makes it the context of the caller. 32-bit Windows has no unwind tables, so this follows frame
 * pointers, except after a call through a wild pointer, which has made no frame. */
static inline bool context_step_out(CONTEXT *context)
{
    bool has_frame = os_is_readable(context->Eip);
    DWORD return_slot = has_frame ? context->Ebp + sizeof(DWORD) : context->Esp;
    if (return_slot < context->Esp || return_slot % sizeof(DWORD) || !os_is_readable(return_slot) ||
        (has_frame && !os_is_readable(context->Ebp)))
        return false;
    context->Eip = *(const DWORD *)return_slot;
    context->Esp = return_slot + sizeof(DWORD);
    if (has_frame)
        context->Ebp = *(const DWORD *)context->Ebp;
    return true;
}

#endif
