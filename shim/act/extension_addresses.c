/* Gives the program a traced stand-in for each extension function that it asks for. */
#include "shim/act/act.h"
#include "shim/entry/binding.h"
#include "shim/entry/wrappers.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"

static bool gives_an_address(const struct api_function *function)
{
    return function->id == FN_clGetExtensionFunctionAddress ||
           function->id == FN_clGetExtensionFunctionAddressForPlatform;
}

static void wrap_result(struct call *call)
{
    call_proceed(call);
    uintptr_t name = (uintptr_t)call->words[call->function->param_count - 1];
    size_t length;
    if (!call->result || !peek_string_length(call->thread, name, &length))
        return;
    const struct api_function *function = wrapped_function((const char *)name);
    if (function)
        call->result =
            (uintptr_t)binding_wrap(function, (api_entry)(uintptr_t)call->result, BINDING_PLAIN);
    else
        NOTE_WRITE(untraced, [FIELD_untraced_function] = field_bytes((const char *)name, length),
                   [FIELD_untraced_reason] = field_text("its signature is unknown"));
}

const struct act act_extension_addresses = {.wants = gives_an_address, .around = wrap_result};
