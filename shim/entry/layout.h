/* What a function's row of the API table means for its records. It is inline, so that for a known
 * function the compiler can work it out. */
#ifndef SHIM_ENTRY_LAYOUT_H
#define SHIM_ENTRY_LAYOUT_H

#include "cltrace/api/api.h"
#include "shim/compiler.h"

/* Stands before each loop over a layout. wrappers.c, whose layouts are constants, unrolls them. */
#ifndef LAYOUT_LOOP
#define LAYOUT_LOOP
#endif

struct pointer_layout {
    uint8_t position;
    uint8_t count;       /* the parameter that counts its units, if any */
    uint8_t actual;      /* the output that says how many were written, if any */
    uint8_t actual_size; /* in bytes */
    uint16_t unit;       /* in bytes; 0 where the size takes a walk to find */
    bool is_status;      /* so it is written when the call fails too */
};

struct layout {
    uint8_t param_count;
    uint8_t result_type;
    uint8_t errcode; /* this parameter, or API_NO_PARAM */
    bool is_callback;
    uint8_t input_count;
    uint8_t pointer_count;
    struct pointer_layout pointers[API_MAX_PARAMS]; /* inputs, then outputs */
};

HOT_INLINE size_t layout_element_size(const struct api_param *param)
{
    return api_element_size(param->type, param->group, sizeof(void *));
}

HOT_INLINE size_t layout_unit_size(const struct api_param *param)
{
    switch (param->form) {
    case FORM_STRING:
    case FORM_LIST:
    case FORM_PROPERTIES:
        return 0;
    case FORM_TRIPLE:
        return 3 * layout_element_size(param);
    case FORM_COLOR:
        return 4 * layout_element_size(param);
    default:
        return layout_element_size(param);
    }
}

HOT_INLINE void layout_add_pointers(struct layout *layout, const struct api_function *function,
                                    bool outputs)
{
    LAYOUT_LOOP
    for (unsigned i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        if (param->form == FORM_VALUE || param->form == FORM_CALLBACK ||
            api_is_output(param) != outputs)
            continue;
        if (param->form == FORM_OUT && param->type == TYPE_STATUS)
            layout->errcode = (uint8_t)i;
        bool has_actual = param->actual != API_NO_PARAM;
        layout->pointers[layout->pointer_count++] = (struct pointer_layout){
            .position = (uint8_t)i,
            .count = param->count,
            .actual = param->actual,
            .actual_size =
                (uint8_t)(has_actual ? layout_element_size(&function->params[param->actual]) : 0),
            .unit = (uint16_t)layout_unit_size(param),
            .is_status = param->type == TYPE_STATUS};
    }
}

HOT_INLINE void layout_fill(struct layout *layout, const struct api_function *function)
{
    layout->param_count = function->param_count;
    layout->result_type = function->result.type;
    layout->errcode = API_NO_PARAM;
    layout->is_callback = function->origin == ORIGIN_CALLBACK;
    layout->pointer_count = 0;
    layout_add_pointers(layout, function, false);
    layout->input_count = layout->pointer_count;
    layout_add_pointers(layout, function, true);
}

#endif
