#include "decoder/output/event_text.h"

#include "decoder/output/fp.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

const char *field_next_text(const struct field *texts, size_t *cursor)
{
    if (*cursor >= texts->size)
        return NULL;
    const char *text = texts->text + *cursor;
    *cursor += strlen(text) + 1;
    return text;
}

void write_call_reference(struct writer *out, const struct call *call)
{
    write_text(out, call_is_callback(call) ? "callback " : "call ");
    write_unsigned(out, call->index);
    write_text(out, ", ");
    write_escaped_text(out, call->function->name);
}

void write_inside(struct writer *out, const struct call *call)
{
    if (call) {
        write_text(out, " inside ");
        write_call_reference(out, call);
    }
}

static const char *fault_meaning(const struct note *fault)
{
    static const struct {
        const char *code, *meaning;
    } meanings[] = {
        {"FPE_FLTINV", "invalid floating-point operation"},
        {"FPE_FLTDIV", "floating-point division by zero"},
        {"FPE_FLTOVF", "floating-point overflow"},
        {"FPE_FLTUND", "floating-point underflow"},
        {"FPE_FLTRES", "inexact floating-point result"},
        {"FPE_INTDIV", "integer division by zero"},
        {"SEGV_MAPERR", "nothing is mapped there"},
        {"SEGV_ACCERR", "access is not allowed there"},
    };
    if (fault->fields[FIELD_fault_stack_exhausted].number)
        return "the stack is exhausted";
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(meanings[i].code, fault->fields[FIELD_fault_code].text) == 0)
            return meanings[i].meaning;
    return NULL;
}

void write_fault_signal(struct writer *out, const struct note *fault)
{
    const char *signal = fault->fields[FIELD_fault_signal].text;
    write_style(out, STYLE_BAD);
    write_escaped_text(out, signal);
    if (fault->fields[FIELD_fault_code].size) {
        write_char(out, ' ');
        write_escaped_text(out, fault->fields[FIELD_fault_code].text);
    }
    write_style(out, STYLE_PLAIN);
    bool is_access = strcmp(signal, "SIGSEGV") == 0 || strcmp(signal, "SIGBUS") == 0;
    if (is_access && !fault->fields[FIELD_fault_sent].number) {
        write_text(out, " at address ");
        write_hex(out, fault->fields[FIELD_fault_address].number, 0);
    }
    const char *meaning = fault_meaning(fault);
    if (meaning)
        write_format(out, " (%s)", meaning);
}

static void write_contents(struct writer *out, enum value_kind kind, const char *bytes, size_t size,
                           size_t limit)
{
    write_value(out, &(struct value){.kind = kind, .bytes = (const uint8_t *)bytes, .size = size},
                limit);
}

static void write_texts(struct writer *out, const struct field *texts, size_t limit)
{
    write_char(out, '[');
    size_t cursor = 0;
    for (const char *text; (text = field_next_text(texts, &cursor));) {
        write_contents(out, VALUE_STRING, text, strlen(text), limit);
        if (cursor < texts->size)
            write_text(out, ", ");
    }
    write_char(out, ']');
}

static void write_field(struct writer *out, enum field_type type, const struct field *field,
                        struct symbols *symbols, enum trace_arch arch, size_t limit)
{
    switch (type) {
    case FIELD_TYPE_number:
    case FIELD_TYPE_integer:
        write_signed(out, (int64_t)field->number);
        break;
    case FIELD_TYPE_boolean:
        write_text(out, field->number ? "yes" : "no");
        break;
    case FIELD_TYPE_address:
        write_hex(out, field->number, 0);
        break;
    case FIELD_TYPE_code:
        write_location(out, symbols_find(symbols, field->number, ADDRESS_EXACT));
        break;
    case FIELD_TYPE_fp:
        write_char(out, '{');
        write_fp_state(out, arch, field->number);
        write_char(out, '}');
        break;
    case FIELD_TYPE_text:
    case FIELD_TYPE_bytes:
        write_contents(out, type == FIELD_TYPE_text ? VALUE_STRING : VALUE_BYTES, field->text,
                       field->size, limit);
        break;
    case FIELD_TYPE_texts:
        write_texts(out, field, limit);
        break;
    default:
        write_handle(out, field->handle);
    }
}

static bool is_worth_showing(enum field_type type, const struct field *field)
{
    if (type == FIELD_TYPE_text || type == FIELD_TYPE_texts || type == FIELD_TYPE_bytes)
        return field->size > 0;
    return type == FIELD_TYPE_boolean ? field->number != 0 : type != FIELD_TYPE_stack;
}

void write_note(struct writer *out, const struct note *note, struct symbols *symbols,
                enum trace_arch arch, size_t limit)
{
    const struct note_layout *layout = note->layout;
    write_styled(out, STYLE_WARNING, layout->name);
    const char *separator = ": ";
    for (unsigned i = 0; i < layout->field_count; i++) {
        if (!is_worth_showing(layout->fields[i].type, &note->fields[i]))
            continue;
        write_format(out, "%s%s=", separator, layout->fields[i].name);
        write_field(out, layout->fields[i].type, &note->fields[i], symbols, arch, limit);
        separator = ", ";
    }
}

void write_gap(struct writer *out, struct gap gap)
{
    static const char *const causes[] = {
        [GAP_MAX_SIZE] = "the trace reached CLTRACE_MAX_SIZE",
        [GAP_NOT_WRITTEN] = "the tracer could not write to the file",
        [GAP_TRUNCATED] = "the file was cut short",
        [GAP_DAMAGED] = "the file is damaged",
    };
    if (gap.cause == GAP_PAUSED) {
        write_text(out, gap.is_resumption ? "the program resumed recording"
                                          : "calls are missing: the program paused recording");
        return;
    }
    if (gap.calls)
        write_count(out, gap.calls, "call");
    else
        write_text(out, "records");
    write_format(out, " %s missing: %s", gap.calls == 1 ? "is" : "are", causes[gap.cause]);
}
