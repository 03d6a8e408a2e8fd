#include "shim/entry/plan.h"

#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/annotations.h"

struct plan plans[FN_COUNT];

static size_t element_size(const struct api_param *param)
{
    return api_element_size(param->type, param->group, sizeof(void *));
}

static size_t unit_size(const struct api_param *param)
{
    switch (param->form) {
    case FORM_STRING:
    case FORM_LIST:
    case FORM_PROPERTIES:
        return 0;
    case FORM_TRIPLE:
        return 3 * element_size(param);
    case FORM_COLOR:
        return 4 * element_size(param);
    default:
        return element_size(param);
    }
}

static uint8_t plan_pointers(const struct api_function *function, bool outputs,
                             struct pointer_plan *pointers)
{
    uint8_t count = 0;
    for (uint8_t i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        if (param->form == FORM_VALUE || param->form == FORM_CALLBACK ||
            api_is_output(param) != outputs)
            continue;
        bool has_actual = param->actual != API_NO_PARAM;
        pointers[count++] = (struct pointer_plan){
            .position = i,
            .count = param->count,
            .actual = param->actual,
            .actual_size =
                (uint8_t)(has_actual ? element_size(&function->params[param->actual]) : 0),
            .unit = (uint16_t)unit_size(param),
            .is_status = param->type == TYPE_STATUS};
    }
    return count;
}

static uint8_t find_errcode(const struct api_function *function)
{
    for (uint8_t i = 0; i < function->param_count; i++) {
        if (function->params[i].form == FORM_OUT && function->params[i].type == TYPE_STATUS)
            return i;
    }
    return API_NO_PARAM;
}

void plans_build(void)
{
    acts_set_up();
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        struct plan *plan = &plans[id];
        plan->input_count = plan_pointers(function, false, plan->pointers);
        plan->output_count = plan_pointers(function, true, plan->pointers + plan->input_count);
        plan->errcode = find_errcode(function);
        plan->event = (uint8_t)api_event_param(function);
        plan->blocking = (uint8_t)api_blocking_param(function);
        plan->is_hidden_by_pause = pause_hides(function);
        plan->acts = acts_wanting(function);
    }
}
