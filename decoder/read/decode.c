#include "decoder/read/decode.h"

static void resolve_blob(struct trace *trace, struct pooled_call *owner, unsigned position,
                         uint64_t hash)
{
    const struct api_param *param = &owner->call.function->params[position];
    struct arg *arg = &owner->call.args[position];
    arg->blob_hash = hash;
    if (param->form == FORM_VALUE) {
        arg->state = CONTENT_STORED;
        return;
    }
    arg->bytes = load_blob_or_report(trace, &owner->storage, hash, arg->size);
    if (!arg->bytes)
        arg->state = CONTENT_OMITTED;
}

void decode_other_item(struct trace *trace, struct stream *stream, struct pooled_call *owner,
                       unsigned position, unsigned coding)
{
    struct cursor *cursor = &stream->records;
    struct arg *arg = &owner->call.args[position];
    arg->bytes = NULL;
    if (coding == CODING_LITERAL) {
        struct cursor span = take_span(cursor, arg->size);
        arg->bytes = storage_copy(&owner->storage, span.at, (size_t)(span.end - span.at));
    } else if (coding == CODING_BLOB) {
        uint64_t hash = take_u64(cursor);
        if (!cursor->failed)
            resolve_blob(trace, owner, position, hash);
    } else if (coding == CODING_UNREADABLE) {
        arg->state = CONTENT_UNREADABLE;
    } else {
        arg->state = CONTENT_OMITTED;
        cursor->failed |= coding != CODING_OMITTED;
    }
}

/* In the parameters' order, which is the order of first appearance. */
void name_handles(struct trace *trace, struct context *context, struct pooled_call *owner,
                  unsigned by_value, unsigned in_contents)
{
    struct call *call = &owner->call;
    enum handle_source source = call_is_callback(call) ? HANDLE_FROM_DRIVER : HANDLE_FROM_PROGRAM;
    for (unsigned left = by_value | in_contents; left; left &= left - 1) {
        unsigned position = (unsigned)__builtin_ctz(left);
        struct arg *arg = &call->args[position];
        if (by_value & 1U << position)
            context->passed[position].handle = arg->handle = handles_name(
                &trace->handles, arg->word, call->function->params[position].group, source);
        else
            handles_find_in_arg(&trace->handles, owner, position);
    }
}

/* The process died while the shim was reading through the call's pointers. */
void decode_omit_inputs(struct call *call)
{
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        if (param->form >= FORM_IN && !api_is_output(param) && call->args[i].word)
            call->args[i].state = CONTENT_OMITTED;
    }
}

void decode_stack(struct stream *stream, struct pooled_call *entered)
{
    size_t depth = (size_t)(stream->stack.end - stream->stack.at) / WORD_SIZE;
    if (depth > TRACE_MAX_FRAMES)
        depth = TRACE_MAX_FRAMES;
    void *frames = storage_take(&entered->storage, depth * WORD_SIZE);
    entered->call.stack = memcpy(frames, stream->stack.at, depth * WORD_SIZE);
    entered->call.stack_depth = depth;
    stream->stack = (struct cursor){0};
}

/* A link's callback can be handed the new program before clLinkProgram has returned it. */
void name_linked_program(struct trace *trace, const struct call *call, struct call *around)
{
    if (call->function->id != FN_program_notify || call->function->param_count == 0 ||
        around->function->id != FN_clLinkProgram || around->result.handle.number)
        return;
    around->result.word = call->args[ARG_program_notify_program].word;
    around->result.handle =
        handles_name(&trace->handles, around->result.word, KIND_program, HANDLE_JUST_CREATED);
}

void take_errcode(struct call *call, unsigned position)
{
    call->has_status = call_element_count(call, position) > 0;
    call->status = (int32_t)call_element(call, position, 0);
}
