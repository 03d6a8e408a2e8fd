/* Gives the driver a traced stand-in for each of the program's callbacks. */
#include "shim/act/act.h"
#include "shim/entry/binding.h"

static bool takes_a_callback(const struct api_function *function)
{
    for (size_t i = 0; i < function->param_count; i++) {
        if (function->params[i].form == FORM_CALLBACK)
            return true;
    }
    return false;
}

static void wrap_callbacks(struct call *call)
{
    for (size_t i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        api_entry callback = (api_entry)(uintptr_t)call->words[i];
        if (param->form == FORM_CALLBACK && callback)
            call->words[i] =
                (uintptr_t)binding_wrap(&api_functions[param->group], callback, BINDING_PLAIN);
    }
    call_proceed(call);
}

const struct act act_callbacks = {.wants = takes_a_callback, .around = wrap_callbacks};
