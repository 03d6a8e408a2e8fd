#include "decoder/read/call.h"

#include "decoder/read/cursor.h"

static size_t element_size(const struct call *call, unsigned position)
{
    const struct api_param *param = &call->function->params[position];
    return api_element_size(param->type, param->group, call->pointer_size);
}

size_t call_element_count(const struct call *call, unsigned position)
{
    if (position >= call->function->param_count || call->args[position].state != CONTENT_PRESENT)
        return 0;
    return (size_t)call->args[position].size / element_size(call, position);
}

uint64_t call_element(const struct call *call, unsigned position, size_t element)
{
    if (element >= call_element_count(call, position))
        return 0;
    size_t size = element_size(call, position);
    return load_word(call->args[position].bytes + element * size, size);
}

struct handle arg_handle_at(const struct arg *arg, size_t offset)
{
    size_t low = 0;
    size_t high = arg->handle_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (arg->handles[middle].offset == offset)
            return arg->handles[middle].handle;
        if (arg->handles[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (struct handle){0};
}

const char *arg_text(const struct arg *arg)
{
    return arg->state == CONTENT_PRESENT ? (const char *)arg->bytes : NULL;
}

bool arg_next_element(const struct arg *arg, size_t *cursor, struct list_element *element)
{
    if (arg->state != CONTENT_PRESENT || *cursor + sizeof(uint32_t) > arg->size)
        return false;
    size_t length = (size_t)load_word(arg->bytes + *cursor, sizeof(uint32_t));
    *cursor += sizeof(uint32_t);
    *element = (struct list_element){.state = CONTENT_PRESENT, .bytes = arg->bytes + *cursor};
    if (length == ELEMENT_NULL) {
        element->state = CONTENT_NONE;
    } else if (length == ELEMENT_UNREADABLE) {
        element->state = CONTENT_UNREADABLE;
    } else if (length > arg->size - *cursor) {
        element->state = CONTENT_OMITTED;
        *cursor = (size_t)arg->size;
    } else {
        element->size = length;
        *cursor += length;
    }
    return true;
}
