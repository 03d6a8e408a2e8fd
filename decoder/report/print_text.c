#include "decoder/report/print_text.h"

#include <inttypes.h>

#include "decoder/output/ending_text.h"
#include "decoder/output/event_text.h"
#include "decoder/output/fp.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

enum {
    WIDEST_PADDED = 10000,
    DETAIL_INDENT = 11,
    TIME_WIDTH = 11,
    REMEMBERED_THREADS = 4096,
    SHOWN_LOG_LINES = 12
};

struct shown_fp {
    uint32_t thread;
    uint64_t state;
};

/* Handlers that pass a fault on do so by letting the instruction fail again. */
struct fault_place {
    uint64_t thread, call, pc, sp, address;
};

struct text_printer {
    const struct print_options *options;
    struct symbols *symbols;
    enum trace_arch arch;
    enum trace_os os;
    struct writer *out;
    size_t limit;
    size_t indent; /* of a line that continues the one above */
    struct fault_place last_fault;
    /* By thread, modulo the size: at worst a state is shown again. */
    struct shown_fp shown[REMEMBERED_THREADS];
};

struct text_printer *text_printer_open(const struct print_options *options, struct symbols *symbols,
                                       const struct trace_header *header, struct writer *out)
{
    struct text_printer *printer = allocate(1, sizeof *printer);
    printer->options = options;
    printer->symbols = symbols;
    printer->arch = header->arch;
    printer->os = header->os;
    printer->out = out;
    printer->limit = options->whole ? TEXT_WHOLE : TEXT_DEFAULT_LIMIT;
    printer->indent = DETAIL_INDENT + (options->times ? TIME_WIDTH : 0);
    return printer;
}

static void write_time(struct writer *out, uint64_t ns)
{
    write_format(out, "%3" PRIu64 ".%06" PRIu64 " ", ns / 1000000000, ns / 1000 % 1000000);
}

/* `index` is 0 for what is no call, and `thread` for what no thread wrote. */
static void write_margin(const struct text_printer *printer, uint64_t time_ns, uint64_t index,
                         uint32_t thread, size_t depth)
{
    struct writer *out = printer->out;
    write_style(out, STYLE_FAINT);
    if (printer->options->times)
        write_time(out, time_ns);
    for (uint64_t column = WIDEST_PADDED; column > index; column /= 10)
        write_char(out, ' ');
    if (index)
        write_unsigned(out, index);
    if (thread) {
        write_text(out, " t");
        write_unsigned(out, thread);
    } else {
        write_text(out, "   ");
    }
    write_style(out, STYLE_PLAIN);
    write_char(out, ' ');
    if (depth)
        write_spaces(out, 2 * depth);
}

static bool fp_differs(enum trace_arch arch, uint64_t a, uint64_t b)
{
    return a != b && (fp_control_bits(arch, a) != fp_control_bits(arch, b) ||
                      fp_raised(arch, a) != fp_raised(arch, b));
}

static void print_fp_before(struct text_printer *printer, const struct call *call)
{
    struct shown_fp *shown = &printer->shown[call->thread % REMEMBERED_THREADS];
    uint64_t known = call->parent ? call->parent->fp_before : shown->state;
    if (shown->thread == call->thread && !fp_differs(printer->arch, known, call->fp_before))
        return;
    write_margin(printer, call->start_ns, 0, call->thread, call->depth);
    write_styled(printer->out, STYLE_WARNING, "FP state: ");
    write_fp_state(printer->out, printer->arch, call->fp_before);
    write_char(printer->out, '\n');
    if (!call->parent || shown->thread != call->thread)
        *shown = (struct shown_fp){call->thread, call->fp_before};
}

static void print_fp_after(struct text_printer *printer, const struct call *call)
{
    struct writer *out = printer->out;
    enum trace_arch arch = printer->arch;
    if (!fp_differs(arch, call->fp_before, call->fp_after))
        return;
    unsigned raised = fp_raised(arch, call->fp_after) & ~fp_raised(arch, call->fp_before);
    bool keeps_control =
        fp_control_bits(arch, call->fp_before) == fp_control_bits(arch, call->fp_after);
    write_spaces(out, printer->indent + 2 * (size_t)call->depth);
    if (keeps_control && raised) {
        write_styled(out, STYLE_WARNING, "raised FP flags: ");
        write_fp_exceptions(out, raised);
        write_text(out, " (");
        write_fp_registers(out, arch, call->fp_after);
        write_char(out, ')');
    } else {
        write_styled(out, keeps_control ? STYLE_WARNING : STYLE_BAD,
                     keeps_control ? "cleared FP flags: " : "changed the FP state to ");
        write_fp_state(out, arch, call->fp_after);
    }
    write_char(out, '\n');
    if (!call->parent)
        printer->shown[call->thread % REMEMBERED_THREADS].state = call->fp_after;
}

static void print_call_stack(const struct text_printer *printer, const struct call *call)
{
    struct backtrace backtrace;
    backtrace_of_call(&backtrace, printer->symbols, call);
    write_backtrace(printer->out, &backtrace, printer->indent, printer->options->whole);
}

static void print_call(struct text_printer *printer, const struct call *call)
{
    struct writer *out = printer->out;
    bool is_callback = call_is_callback(call);
    bool returned = call->outcome == CALL_RETURNED;
    print_fp_before(printer, call);
    write_margin(printer, call->start_ns, is_callback ? 0 : call->index, call->thread, call->depth);
    if (is_callback)
        write_styled(out, STYLE_NAME, "callback ");
    write_call(out, call, printer->limit);
    if (!is_callback || !returned) {
        write_text(out, returned ? " = " : " ... ");
        write_outcome(out, call);
    }
    if (returned) {
        write_style(out, STYLE_FAINT);
        write_text(out, " <");
        write_duration(out, call->duration_ns, 0);
        write_char(out, '>');
        write_style(out, STYLE_PLAIN);
    }
    if (printer->options->sites) {
        write_text(out, " at ");
        write_location(out, symbol_of_site(printer->symbols, call));
    }
    write_char(out, '\n');
    if (printer->options->sites && call->stack_depth)
        print_call_stack(printer, call);
    if (returned)
        print_fp_after(printer, call);
}

static void print_place(const struct text_printer *printer, const char *label, uint64_t address)
{
    write_text(printer->out, label);
    write_location(printer->out, symbols_find(printer->symbols, address, ADDRESS_EXACT));
}

static void print_fault_details(const struct text_printer *printer, const struct note *fault)
{
    struct writer *out = printer->out;
    write_spaces(out, printer->indent);
    write_text(out, "FP state: ");
    write_fp_state(out, printer->arch, fault->fields[FIELD_fault_fp].number);
    write_char(out, '\n');
    struct backtrace backtrace;
    backtrace_of_note(&backtrace, printer->symbols, fault, FIELD_fault_stack);
    if (!backtrace.depth)
        backtrace.frames[backtrace.depth++] =
            symbols_find(printer->symbols, fault->fields[FIELD_fault_pc].number, ADDRESS_EXACT);
    write_backtrace(out, &backtrace, printer->indent, printer->options->whole);
}

static void print_fault(struct text_printer *printer, const struct event *event)
{
    struct writer *out = printer->out;
    const struct field *fields = event->note->fields;
    struct fault_place place = {event->thread, event->call ? event->call->index : 0,
                                fields[FIELD_fault_pc].number, fields[FIELD_fault_sp].number,
                                fields[FIELD_fault_address].number};
    write_fault_signal(out, event->note);
    if (memcmp(&place, &printer->last_fault, sizeof place) == 0) {
        write_text(out, " again, at the same place\n");
    } else {
        write_inside(out, event->call);
        write_char(out, '\n');
        print_fault_details(printer, event->note);
    }
    printer->last_fault = place;
    write_spaces(out, printer->indent);
    if (fields[FIELD_fault_handler].number)
        print_place(printer, "passed to the handler ", fields[FIELD_fault_handler].number);
    else if (printer->os == OS_WINDOWS)
        write_format(out, "exception 0x%08" PRIx64 ", passed on to any handlers",
                     fields[FIELD_fault_native_code].number);
    else
        write_text(out, "no handler is set");
}

static void print_exit(const struct text_printer *printer, const struct event *event)
{
    const struct field *fields = event->note->fields;
    write_style(printer->out, STYLE_WARNING);
    write_escaped_text(printer->out, fields[FIELD_exit_function].text);
    if (!fields[FIELD_exit_status_unknown].number)
        write_format(printer->out, "(%" PRId64 ")", (int64_t)fields[FIELD_exit_status].number);
    write_style(printer->out, STYLE_PLAIN);
    write_inside(printer->out, event->call);
}

static void print_run_end(struct writer *out, const struct event *event)
{
    struct ending ending = {0};
    ending_observe(&ending, event);
    write_styled(out, STYLE_WARNING, "end: ");
    write_ending(out, &ending);
    ending_free(&ending);
}

static void print_build_log(const struct text_printer *printer, const struct field *fields)
{
    struct writer *out = printer->out;
    write_styled(out, STYLE_WARNING, "build log of ");
    write_handle(out, fields[FIELD_build_log_program].handle);
    write_text(out, " on ");
    write_handle(out, fields[FIELD_build_log_device].handle);
    const char *line = fields[FIELD_build_log_log].text;
    for (size_t shown = 0; *line; shown++) {
        write_char(out, '\n');
        write_spaces(out, printer->indent);
        if (shown == SHOWN_LOG_LINES && !printer->options->whole) {
            write_text(out, "('cltrace print --whole' shows the rest)");
            return;
        }
        size_t length = strcspn(line, "\r\n");
        write_escaped(out, line, length);
        line += length + strspn(line + length, "\r\n");
    }
}

static void print_note_stacks(const struct text_printer *printer, const struct note *note)
{
    struct backtrace backtrace;
    for (unsigned i = 0; i < note->layout->field_count; i++) {
        if (note->layout->fields[i].type == FIELD_TYPE_stack) {
            backtrace_of_note(&backtrace, printer->symbols, note, i);
            write_backtrace(printer->out, &backtrace, printer->indent, printer->options->whole);
        }
    }
}

static void print_note(struct text_printer *printer, const struct event *event)
{
    const struct note *note = event->note;
    write_margin(printer, event->time_ns, 0, event->thread, 0);
    if (note->kind == NOTE_fault)
        print_fault(printer, event);
    else if (note->kind == NOTE_fault_handled)
        print_place(printer, "the handler returned to ",
                    note->fields[FIELD_fault_handled_pc].number);
    else if (note->kind == NOTE_exit)
        print_exit(printer, event);
    else if (note->kind == NOTE_build_log)
        print_build_log(printer, note->fields);
    else if (note->kind == NOTE_run_end)
        print_run_end(printer->out, event);
    else
        write_note(printer->out, note, printer->symbols, printer->arch, printer->limit);
    write_char(printer->out, '\n');
    if (note->kind != NOTE_fault)
        print_note_stacks(printer, note);
}

void print_text(struct text_printer *printer, const struct event *event)
{
    if (event->kind == EVENT_NOTE) {
        print_note(printer, event);
    } else if (event->kind == EVENT_GAP) {
        write_margin(printer, event->time_ns, 0, 0, 0);
        write_styled(printer->out, STYLE_BAD, "gap: ");
        write_gap(printer->out, event->gap);
        write_char(printer->out, '\n');
    } else {
        print_call(printer, event->call);
    }
}
