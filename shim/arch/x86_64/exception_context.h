#ifndef SHIM_ARCH_EXCEPTION_CONTEXT_H
#define SHIM_ARCH_EXCEPTION_CONTEXT_H

#include <windows.h>

#include "shim/arch/arch.h"
#include "shim/os/os.h"

#define CONTEXT_PC(context) ((context)->Rip)
#define CONTEXT_SP(context) ((context)->Rsp)

static inline uint64_t context_fp(const CONTEXT *context)
{
    return x86_pack_fp(context->MxCsr, context->FltSave.ControlWord, context->FltSave.StatusWord);
}

/* Makes it the context of the caller. False where there is none to be found. */
static inline bool context_step_out(CONTEXT *context)
{
    DWORD64 sp = context->Rsp, image, frame;
    void *handler_data;
    if (sp % sizeof sp || !os_is_readable(sp))
        return false;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context->Rip, &image, NULL);
    if (function) {
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, image, context->Rip, function, context, &handler_data,
                         &frame, NULL);
    } else {
        context->Rip = *(const DWORD64 *)sp;
        context->Rsp += sizeof sp;
    }
    return context->Rsp > sp;
}

#endif
