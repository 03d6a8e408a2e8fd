#include "decoder/report/print.h"

#include <stdlib.h>

#include "decoder/output/event_json.h"
#include "decoder/report/print_text.h"
#include "decoder/report/window.h"

struct printer {
    struct trace *trace;
    const struct print_options *options;
    struct writer *out;
    struct symbols *symbols;
    struct json *json;
    struct text_printer *text;
    struct window *window;
    uint64_t latest_index;
    uint64_t latest_ns;
    uint64_t caught_up_ns; /* just after the latest event before the last pause */
    VECTOR(const struct call *) open_callbacks; /* those that the filter took */
};

static void print_json(struct printer *printer, const struct event *event)
{
    enum trace_arch arch = trace_header(printer->trace)->arch;
    if (event->kind == EVENT_END)
        json_call(printer->json, NULL, event->call, printer->symbols, arch);
    else if (event->kind == EVENT_NOTE)
        json_note(printer->json, NULL, event, printer->symbols, arch);
    else if (event->kind == EVENT_GAP)
        json_gap(printer->json, NULL, event->gap);
}

static void print_event(void *state, const struct event *event)
{
    struct printer *printer = state;
    const struct filter *filter = &printer->options->filter;
    bool is_call = event->kind == EVENT_ENTER || event->kind == EVENT_END;
    if (is_call && filter->is_active && !filter_takes_end(filter, event->call))
        return;
    if (printer->json)
        print_json(printer, event);
    else
        print_text(printer->text, event);
}

struct printer *printer_open(struct trace *trace, const struct print_options *options,
                             struct writer *out)
{
    struct printer *printer = allocate(1, sizeof *printer);
    printer->trace = trace;
    printer->options = options;
    printer->out = out;
    printer->symbols = symbols_open(trace);
    printer->window = window_open(trace, print_event, printer);
    if (options->json)
        printer->json = json_open(out);
    else
        printer->text = text_printer_open(options, printer->symbols, trace_header(trace), out);
    return printer;
}

void printer_close(struct printer *printer)
{
    if (printer->json)
        json_close(printer->json);
    free(printer->text);
    free(printer->open_callbacks.items);
    window_close(printer->window);
    symbols_close(printer->symbols);
    free(printer);
}

static bool reports_an_error(const struct note *note)
{
    for (unsigned i = 0; i < note->layout->field_count; i++)
        if (note->fields[i].size && strcmp(note->layout->fields[i].name, "error") == 0)
            return true;
    return false;
}

/* The rest is bookkeeping, which would push a crash off the screen. */
static bool is_news(const struct note *note)
{
    switch (note->kind) {
    case NOTE_fault_handled:
    case NOTE_exit:
    case NOTE_run_end:
    case NOTE_forked:
    case NOTE_untraced:
    case NOTE_missing_function:
    case NOTE_injected:
    case NOTE_unchecked:
    case NOTE_build_log:
    case NOTE_region_begin:
    case NOTE_region_end:
        return true;
    default:
        return reports_an_error(note);
    }
}

static bool takes_note(const struct print_options *options, const struct note *note)
{
    if (options->all_notes || note->kind == NOTE_fault)
        return true;
    return !options->filter.is_active && (options->json || is_news(note));
}

/* A callback's place in a range is that of the latest call, which has moved on by its end. */
static bool takes_callback(struct printer *printer, const struct event *event)
{
    if (event->kind == EVENT_ENTER) {
        if (!filter_takes_entry(&printer->options->filter, event->call, printer->latest_index))
            return false;
        *VECTOR_PUSH(printer->open_callbacks) = event->call;
        return true;
    }
    const struct call **open = printer->open_callbacks.items;
    for (size_t i = printer->open_callbacks.count; i-- > 0;) {
        if (open[i] == event->call) {
            open[i] = open[--printer->open_callbacks.count];
            return true;
        }
    }
    return false;
}

static bool takes_event(struct printer *printer, const struct event *event)
{
    const struct filter *filter = &printer->options->filter;
    if (event->kind == EVENT_NOTE)
        return takes_note(printer->options, event->note);
    if (!filter->is_active || event->kind == EVENT_GAP)
        return true;
    if (call_is_callback(event->call))
        return takes_callback(printer, event);
    if (event->kind == EVENT_ENTER)
        printer->latest_index = event->call->index;
    return filter_takes_entry(filter, event->call, event->call->index);
}

bool printer_catch_up(struct printer *printer)
{
    struct event event;
    while (!printer->out->error && trace_next(printer->trace, &event)) {
        if (event.kind == EVENT_IDLE) {
            window_pass_over(printer->window, printer->caught_up_ns);
            printer->caught_up_ns = printer->latest_ns + 1;
            writer_flush(printer->out);
            return true;
        }
        printer->latest_ns = event.time_ns;
        if (takes_event(printer, &event))
            window_add(printer->window, &event);
    }
    writer_flush(printer->out);
    return false;
}
