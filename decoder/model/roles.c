#include "decoder/model/roles.h"

#include <string.h>

static void add_role(struct roles *roles, const struct api_param *param, uint8_t position)
{
    bool is_handle = param->type == TYPE_HANDLE && !api_is_output(param);
    if (is_handle || param->form == FORM_KERNEL_ARG)
        roles->handles_in |= (uint16_t)(1U << position);
    if (param->type == TYPE_CREATED)
        roles->created_out |= (uint16_t)(1U << position);
    if (param->form == FORM_QUERY)
        roles->query = position;
    if (is_handle && param->group == KIND_event && param->form == FORM_ARRAY)
        roles->wait_list = position;
    if (is_handle && param->group == KIND_kernel && param->form == FORM_VALUE)
        roles->kernel = position;
    if (param->type == TYPE_BOOLEAN && strncmp(param->name, "blocking", strlen("blocking")) == 0)
        roles->blocking = position;
}

void roles_work_out(struct roles *roles, const struct api_function *function)
{
    *roles = (struct roles){.is_known = true,
                            .query = API_NO_PARAM,
                            .wait_list = API_NO_PARAM,
                            .blocking = API_NO_PARAM,
                            .kernel = API_NO_PARAM};
    for (uint8_t i = 0; function->id != FN_UNKNOWN && i < function->param_count; i++)
        add_role(roles, &function->params[i], i);
}

unsigned param_named(const struct api_function *function, const char *name)
{
    for (unsigned i = 0; i < function->param_count; i++)
        if (strcmp(function->params[i].name, name) == 0)
            return i;
    return API_NO_PARAM;
}
