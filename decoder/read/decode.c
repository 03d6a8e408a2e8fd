/* Enter and return records. Every call passes through here, so it touches only the arguments that
 * the function has. */
#include "decoder/read/reader.h"

enum { POSITION_BITS = 4, WORD_SIZE = sizeof(uint64_t) };

static inline void take_delta_contents(struct cursor *cursor, uint64_t *remembered,
                                       struct storage *storage, struct arg *arg)
{
    if (arg->size > (uint64_t)CONTENT_DELTA_WORDS * WORD_SIZE) {
        cursor->failed = true;
        return;
    }
    size_t size = (size_t)arg->size;
    uint8_t *bytes = storage_take(storage, size + 1);
    for (size_t i = 0; i * WORD_SIZE < size; i++) {
        remembered[i] += take_delta(cursor);
        memcpy(bytes + i * WORD_SIZE, &remembered[i], WORD_SIZE);
    }
    bytes[size] = '\0';
    arg->bytes = bytes;
}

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

static inline void take_item(struct trace *trace, struct cursor *cursor, struct context *context,
                             struct pooled_call *owner, unsigned position, unsigned coding)
{
    struct arg *arg = &owner->call.args[position];
    arg->size = take_varint(cursor);
    arg->state = CONTENT_PRESENT;
    arg->bytes = NULL;
    arg->handle_count = 0;
    if (coding == CODING_DELTA) {
        take_delta_contents(cursor, context->contents[position], &owner->storage, arg);
    } else if (coding == CODING_LITERAL) {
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
    if (cursor->failed)
        *arg = (struct arg){.word = arg->word, .handle = arg->handle, .state = CONTENT_OMITTED};
}

/* Returns a bit for each argument whose bytes it made present. */
static unsigned take_contents(struct trace *trace, struct cursor *records, struct context *context,
                              struct pooled_call *owner)
{
    struct cursor cursor = *records;
    unsigned seen = 0;
    unsigned present = 0;
    for (unsigned item; !cursor.failed && (item = take_byte(&cursor)) != CODING_END;) {
        unsigned position = item & ((1U << POSITION_BITS) - 1);
        if (position >= owner->call.function->param_count || seen & 1U << position) {
            cursor.failed = true;
            break;
        }
        seen |= 1U << position;
        take_item(trace, &cursor, context, owner, position, item >> POSITION_BITS);
        present |= (unsigned)(owner->call.args[position].state == CONTENT_PRESENT) << position;
    }
    records->at = cursor.at;
    records->failed = cursor.failed;
    return present;
}

static inline unsigned take_any_contents(struct trace *trace, struct cursor *records,
                                         struct context *context, struct pooled_call *owner)
{
    if (records->at < records->end && *records->at == CODING_END) {
        records->at++;
        return 0;
    }
    return take_contents(trace, records, context, owner);
}

/* In the parameters' order, which is the order of first appearance. */
static inline void name_handles(struct trace *trace, struct pooled_call *owner, unsigned by_value,
                                unsigned in_contents)
{
    struct call *call = &owner->call;
    enum handle_source source = call_is_callback(call) ? HANDLE_FROM_DRIVER : HANDLE_FROM_PROGRAM;
    for (unsigned left = by_value | in_contents; left; left &= left - 1) {
        unsigned position = (unsigned)__builtin_ctz(left);
        struct arg *arg = &call->args[position];
        if (by_value & 1U << position)
            arg->handle = handles_name(&trace->handles, arg->word,
                                       call->function->params[position].group, source);
        else if (arg->size >= call->pointer_size)
            handles_find_in_arg(&trace->handles, owner, position);
    }
}

/* The process died while the shim was reading through the call's pointers. */
static void omit_inputs(struct call *call)
{
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        if (param->form >= FORM_IN && !api_is_output(param) && call->args[i].word)
            call->args[i].state = CONTENT_OMITTED;
    }
}

static void take_stack(struct stream *stream, struct pooled_call *entered)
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
static void name_linked_program(struct trace *trace, const struct call *call, struct call *around)
{
    if (call->function->id != FN_program_notify || call->function->param_count == 0 ||
        around->function->id != FN_clLinkProgram || around->result.handle.number)
        return;
    around->result.word = call->args[ARG_program_notify_program].word;
    around->result.handle =
        handles_name(&trace->handles, around->result.word, KIND_program, HANDLE_JUST_CREATED);
}

bool decode_enter(struct trace *trace, struct stream *stream, struct pooled_call *entered,
                  struct call *around)
{
    struct context *context = stream_context(stream);
    if (!context)
        return false;
    const struct signature *signature = context->signature;
    unsigned param_count = signature->function->param_count;
    struct cursor cursor = stream->records;
    unsigned changed = take_changed_mask(&cursor, param_count);
    if (changed >> param_count)
        return false;
    for (; changed; changed &= changed - 1)
        context->words[__builtin_ctz(changed)] += take_delta(&cursor);
    if (cursor.failed)
        return false;
    stream->records.at = cursor.at;

    struct call *call = &entered->call;
    call->function = signature->function;
    call->pointer_size = trace->source.index.header.pointer_size;
    call->site = context->site;
    call->fp_before = call->fp_after = stream->fp;
    call->has_status = false;
    call->status = 0;
    call->stack = NULL;
    call->stack_depth = 0;
    call->result = (struct arg){0};
    for (unsigned i = 0; i < param_count; i++)
        call->args[i] = (struct arg){.word = context->words[i]};
    if (stream->stack.at)
        take_stack(stream, entered);

    unsigned present = 0;
    if (cursor.at == cursor.end)
        omit_inputs(call);
    else
        present = take_any_contents(trace, &stream->records, context, entered);
    if (stream->records.failed)
        return false;
    if (around)
        name_linked_program(trace, call, around);
    name_handles(trace, entered, signature->handles_by_value,
                 present & signature->may_hold_handles);
    return true;
}

static void derive_status(struct call *call, const struct signature *signature)
{
    if (call->function->result.type == TYPE_STATUS) {
        call->has_status = true;
        call->status = (int32_t)call->result.word;
    } else if (signature->errcode_position != API_NO_PARAM) {
        call->has_status = call_element_count(call, signature->errcode_position) > 0;
        call->status = (int32_t)call_element(call, signature->errcode_position, 0);
    }
}

bool decode_return(struct trace *trace, struct stream *stream, struct pooled_call *returned)
{
    struct context *context = stream_context(stream);
    struct call *call = &returned->call;
    if (!context || context->signature->function != call->function)
        return false;
    const struct signature *signature = context->signature;
    context->result += take_delta(&stream->records);
    unsigned present = take_any_contents(trace, &stream->records, context, returned);
    if (stream->records.failed)
        return false;

    const struct api_param *result = &call->function->result;
    bool is_named = call->result.handle.number && call->result.word == context->result;
    call->result.word = result->type == TYPE_NOTHING ? 0 : context->result;
    if (type_is_handle(result->type) && !is_named)
        call->result.handle =
            handles_name(&trace->handles, call->result.word, result->group,
                         result->type == TYPE_CREATED ? HANDLE_JUST_CREATED : HANDLE_FROM_DRIVER);
    if (present & signature->may_hold_handles)
        name_handles(trace, returned, 0, present & signature->may_hold_handles);
    call->fp_after = stream->fp;
    derive_status(call, signature);
    return true;
}
