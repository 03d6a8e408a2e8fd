#include "shim/record/context.h"

#include <string.h>

static struct context *add(struct stream *stream, const struct api_function *function,
                           uintptr_t site)
{
    if (stream->context_count == TRACE_MAX_CONTEXTS) {
        memset(stream->context_index, 0, sizeof stream->context_index);
        stream->context_count = 0;
    }
    uint32_t number = stream->context_count++;
    struct context *context = &stream->contexts[number];
    context->function = function;
    context->site = site;
    context->target = NULL;
    context->tag = number << RECORD_CLASS_BITS;
    context->defined_in = (uint32_t)NOT_DEFINED;
    return *context_place(stream, function, site) = context;
}

struct context *context_get(struct stream *stream, const struct api_function *function,
                            uintptr_t site)
{
    struct context *context = *context_place(stream, function, site);
    if (!context)
        context = add(stream, function, site);
    if (context->defined_in != stream->sequence) {
        context->defined_in = stream->sequence;
        context->result = 0;
        memset(context->params, 0, function->param_count * sizeof *context->params);
        const uint64_t numbers[] = {context->tag >> RECORD_CLASS_BITS, function->id, site};
        stream_put_state(stream, STATE_CONTEXT, numbers, COUNT_OF(numbers));
    }
    return context;
}
