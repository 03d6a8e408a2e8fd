#include "decoder/output/event_json.h"

#include "decoder/output/event_text.h"
#include "decoder/output/fp.h"
#include "decoder/output/value_json.h"

/* Calls and callbacks are numbered apart, so the innermost of each is named. */
static void json_surroundings(struct json *json, const struct call *inner)
{
    bool named[2] = {false, false};
    for (; inner; inner = inner->parent) {
        bool is_callback = call_is_callback(inner);
        if (!named[is_callback])
            json_unsigned(json, is_callback ? "callback" : "call", inner->index);
        named[is_callback] = true;
    }
    if (!named[false])
        json_null(json, "call");
}

static void json_outcome(struct json *json, const struct call *call)
{
    static const char *const unreturned[] = {[CALL_OPEN] = "unfinished",
                                             [CALL_UNFINISHED] = "unfinished",
                                             [CALL_ABANDONED] = "abandoned",
                                             [CALL_END_LOST] = "lost"};
    json_bool(json, "returned", call->outcome == CALL_RETURNED);
    if (call->outcome != CALL_RETURNED)
        json_text(json, "end", unreturned[call->outcome]);
    if (call->has_status)
        json_status(json, "status", call->status);
    if (call_has_result(call))
        json_argument(json, "result", call, CALL_RESULT);
}

static void json_origin(struct json *json, const struct call *call, struct symbols *symbols)
{
    json_unsigned(json, "depth", call->depth);
    if (call->parent) {
        json_begin_object(json, "inside");
        json_surroundings(json, call->parent);
        json_end_object(json);
    }
    json_location(json, "site", symbol_of_site(symbols, call));
    if (call->stack_depth) {
        struct backtrace backtrace;
        backtrace_of_call(&backtrace, symbols, call);
        json_backtrace(json, "stack", &backtrace);
    }
}

void json_call(struct json *json, const char *key, const struct call *call, struct symbols *symbols,
               enum trace_arch arch)
{
    json_begin_object(json, key);
    json_text(json, "type", call_is_callback(call) ? "callback" : "call");
    json_unsigned(json, "index", call->index);
    json_unsigned(json, "thread", call->thread);
    json_text(json, "function", call->function->name);
    json_begin_object(json, "args");
    for (unsigned i = 0; i < call->function->param_count; i++)
        json_argument(json, call->function->params[i].name, call, i);
    json_end_object(json);
    json_outcome(json, call);
    json_unsigned(json, "start_ns", call->start_ns);
    if (call->outcome == CALL_RETURNED)
        json_unsigned(json, "duration_ns", call->duration_ns);
    json_fp_state(json, "fp_before", arch, call->fp_before);
    if (call->outcome == CALL_RETURNED)
        json_fp_state(json, "fp_after", arch, call->fp_after);
    json_origin(json, call, symbols);
    json_end_object(json);
}

void json_texts(struct json *json, const char *key, const struct field *texts)
{
    json_begin_array(json, key);
    size_t cursor = 0;
    for (const char *text; (text = field_next_text(texts, &cursor));)
        json_text(json, NULL, text);
    json_end_array(json);
}

static void json_field(struct json *json, const struct note *note, unsigned position,
                       struct symbols *symbols, enum trace_arch arch)
{
    const char *key = note->layout->fields[position].name;
    const struct field *field = &note->fields[position];
    struct backtrace backtrace;
    switch (note->layout->fields[position].type) {
    case FIELD_TYPE_number:
        json_unsigned(json, key, field->number);
        break;
    case FIELD_TYPE_integer:
        json_signed(json, key, (int64_t)field->number);
        break;
    case FIELD_TYPE_boolean:
        json_bool(json, key, field->number);
        break;
    case FIELD_TYPE_address:
        json_hex(json, key, field->number, 0);
        break;
    case FIELD_TYPE_code:
        json_location(json, key, symbols_find(symbols, field->number, ADDRESS_EXACT));
        break;
    case FIELD_TYPE_fp:
        json_fp_state(json, key, arch, field->number);
        break;
    case FIELD_TYPE_stack:
        backtrace_of_note(&backtrace, symbols, note, position);
        json_backtrace(json, key, &backtrace);
        break;
    case FIELD_TYPE_text:
        json_string(json, key, field->text, field->size);
        break;
    case FIELD_TYPE_texts:
        json_texts(json, key, field);
        break;
    case FIELD_TYPE_bytes:
        write_hex_bytes(json_begin_string(json, key), (const uint8_t *)field->text, field->size);
        json_end_string(json);
        break;
    default:
        json_handle(json, key, field->handle);
    }
}

void json_note(struct json *json, const char *key, const struct event *event,
               struct symbols *symbols, enum trace_arch arch)
{
    const struct note *note = event->note;
    json_begin_object(json, key);
    json_text(json, "type", note->layout->name);
    json_unsigned(json, "thread", event->thread);
    json_surroundings(json, event->call);
    for (unsigned i = 0; i < note->layout->field_count; i++) {
        if (note->kind == NOTE_fault && i == FIELD_fault_pc)
            json_location_members(json,
                                  symbols_find(symbols, note->fields[i].number, ADDRESS_EXACT));
        else
            json_field(json, note, i, symbols, arch);
    }
    json_unsigned(json, "time_ns", event->time_ns);
    json_end_object(json);
}

void json_gap(struct json *json, const char *key, struct gap gap)
{
    static const char *const causes[] = {[GAP_MAX_SIZE] = "max-size",
                                         [GAP_PAUSED] = "paused",
                                         [GAP_NOT_WRITTEN] = "not-written",
                                         [GAP_TRUNCATED] = "truncated",
                                         [GAP_DAMAGED] = "damaged"};
    json_begin_object(json, key);
    json_text(json, "type", "gap");
    json_text(json, "cause", causes[gap.cause]);
    if (gap.cause == GAP_PAUSED)
        json_bool(json, "resumed", gap.is_resumption);
    if (gap.calls)
        json_unsigned(json, "calls", gap.calls);
    else
        json_null(json, "calls");
    json_end_object(json);
}
