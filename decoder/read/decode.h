/* Enter and return records. Every call passes through here, so the usual path is inline in the
 * merging loop, and decode.c has the rest. */
#ifndef DECODER_READ_DECODE_H
#define DECODER_READ_DECODE_H

#include "decoder/read/reader.h"

enum { POSITION_BITS = 4, WORD_SIZE = sizeof(uint64_t) };

/* Reads an item of any coding but CODING_DELTA from the stream, after its size. */
void decode_other_item(struct trace *trace, struct stream *stream, struct pooled_call *owner,
                       unsigned position, unsigned coding);
void decode_omit_inputs(struct call *call);
void decode_stack(struct stream *stream, struct pooled_call *entered);
void name_linked_program(struct trace *trace, const struct call *call, struct call *around);
/* Takes a bit for each parameter, and remembers the handles passed by value in the context. */
void name_handles(struct trace *trace, struct context *context, struct pooled_call *owner,
                  unsigned by_value, unsigned in_contents);
void take_errcode(struct call *call, unsigned position);

#define HOT static inline __attribute__((always_inline))

HOT void take_delta_contents(struct cursor *cursor, struct recent_words *recent,
                             uint64_t *remembered, struct storage *storage, struct arg *arg,
                             uint64_t size)
{
    if (size > (uint64_t)CONTENT_DELTA_WORDS * WORD_SIZE) {
        cursor->failed = true;
        return;
    }
    /* Whole words are written, and then a NUL. */
    uint8_t *bytes = storage_take(storage, (size_t)(size / WORD_SIZE + 1) * WORD_SIZE);
    for (size_t i = 0; i * WORD_SIZE < size; i++) {
        remembered[i] = take_change(cursor, recent, remembered[i]);
        memcpy(bytes + i * WORD_SIZE, &remembered[i], WORD_SIZE);
    }
    bytes[size] = '\0';
    arg->bytes = bytes;
}

/* Returns a bit for each argument whose bytes are now present and could hold a handle. */
HOT unsigned take_contents(struct trace *trace, struct stream *stream, struct cursor *cursor,
                           struct context *context, struct pooled_call *owner)
{
    unsigned item = take_byte(cursor);
    if (item == CODING_END)
        return 0;
    unsigned seen = 0;
    unsigned roomy = 0;
    for (; item != CODING_END; item = take_byte(cursor)) {
        unsigned position = item & ((1U << POSITION_BITS) - 1);
        if (position >= owner->call.function->param_count || seen & 1U << position) {
            cursor->failed = true;
            break;
        }
        seen |= 1U << position;
        struct arg *arg = &owner->call.args[position];
        uint64_t size = take_varint(cursor);
        arg->size = size;
        arg->state = CONTENT_PRESENT;
        arg->handle_count = 0;
        if (item >> POSITION_BITS == CODING_DELTA) {
            take_delta_contents(cursor, stream->recent, context->contents[position],
                                &owner->storage, arg, size);
        } else {
            stream->records = *cursor;
            decode_other_item(trace, stream, owner, position, item >> POSITION_BITS);
            *cursor = stream->records;
        }
        if (cursor->failed) {
            *arg = (struct arg){.word = arg->word, .handle = arg->handle, .state = CONTENT_OMITTED};
            break;
        }
        if (size >= owner->call.pointer_size && arg->state == CONTENT_PRESENT)
            roomy |= 1U << position;
    }
    return roomy & context->signature->may_hold_handles;
}

HOT void start_call(const struct trace *trace, const struct stream *stream,
                    const struct context *context, struct call *call)
{
    call->function = context->signature->function;
    call->pointer_size = trace->source.index.header.pointer_size;
    call->site = context->site;
    call->fp_before = call->fp_after = stream->fp;
    call->has_status = false;
    call->status = 0;
    call->stack = NULL;
    call->stack_depth = 0;
    call->result = (struct arg){0};
    const struct passed *passed = context->passed;
    const struct passed *end = passed + call->function->param_count;
    for (struct arg *arg = call->args; passed < end; arg++, passed++)
        *arg = (struct arg){.word = passed->word, .handle = passed->handle};
}

/* This and decode_return read the stream's next record, and give false if it is damaged. */
HOT bool decode_enter(struct trace *trace, struct stream *stream, struct pooled_call *entered,
                      struct call *around)
{
    struct context *context = stream_context(stream);
    if (!context)
        return false;
    const struct signature *signature = context->signature;
    unsigned param_count = signature->function->param_count;
    struct cursor cursor = {stream->records.at, stream->records.end, false};
    unsigned changed = take_changed_mask(&cursor, param_count);
    if (changed >> param_count)
        return false;
    if (changed & signature->handles_by_value)
        context->handles_version = 0;
    for (; changed; changed &= changed - 1) {
        uint64_t *word = &context->passed[__builtin_ctz(changed)].word;
        *word = take_change(&cursor, stream->recent, *word);
    }
    if (cursor.failed)
        return false;

    start_call(trace, stream, context, &entered->call);
    if (stream->stack.at)
        decode_stack(stream, entered);
    unsigned in_contents = 0;
    if (cursor.at == cursor.end)
        decode_omit_inputs(&entered->call);
    else
        in_contents = take_contents(trace, stream, &cursor, context, entered);
    if (cursor.failed)
        return false;
    stream->records.at = cursor.at;

    if (around)
        name_linked_program(trace, &entered->call, around);
    uint64_t version = trace->handles.version;
    if (context->handles_version != version || in_contents) {
        name_handles(trace, context, entered, signature->handles_by_value, in_contents);
        context->handles_version = version;
    }
    return true;
}

HOT void take_result(struct trace *trace, const struct context *context, struct call *call)
{
    const struct api_param *result = &call->function->result;
    if (result->type == TYPE_STATUS) {
        call->result.word = context->result;
        call->has_status = true;
        call->status = (int32_t)context->result;
        return;
    }
    bool is_named = call->result.handle.number && call->result.word == context->result;
    call->result.word = result->type == TYPE_NOTHING ? 0 : context->result;
    if (type_is_handle(result->type) && !is_named)
        call->result.handle =
            handles_name(&trace->handles, call->result.word, result->group,
                         result->type == TYPE_CREATED ? HANDLE_JUST_CREATED : HANDLE_FROM_DRIVER);
    if (context->signature->errcode_position != API_NO_PARAM)
        take_errcode(call, context->signature->errcode_position);
}

HOT bool decode_return(struct trace *trace, struct stream *stream, struct pooled_call *returned)
{
    struct context *context = stream_context(stream);
    struct call *call = &returned->call;
    if (!context || context->signature->function != call->function)
        return false;
    struct cursor cursor = {stream->records.at, stream->records.end, false};
    context->result = take_change(&cursor, stream->recent, context->result);
    unsigned in_contents =
        cursor.failed ? 0 : take_contents(trace, stream, &cursor, context, returned);
    if (cursor.failed)
        return false;
    stream->records.at = cursor.at;

    take_result(trace, context, call);
    if (in_contents)
        name_handles(trace, context, returned, 0, in_contents);
    call->fp_after = stream->fp;
    return true;
}

#endif
