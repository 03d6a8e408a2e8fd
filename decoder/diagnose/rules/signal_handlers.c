/* signal-handler-replaced: the handlers that a driver set and did not put back. */
#include "decoder/diagnose/words.h"

enum { MOST_SIGNALS = 64, LONGEST_SIGNAL_NAME = 16, IGNORING_HANDLER = 1 };

struct replacement {
    char signal[LONGEST_SIGNAL_NAME];
    uint64_t original, current;
    struct call_mark call;
};

struct handlers_memory {
    struct replacement signals[MOST_SIGNALS];
    size_t count;
};

/* A driver's crash handler puts the old ones back, which says nothing of the run before it. */
static bool is_handling_fault(const struct faults *faults)
{
    return faults->all.count && faults->all.items[faults->all.count - 1]->in_handler;
}

static void on_handler(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    struct handlers_memory *handlers = memory;
    const struct faults *faults = &diagnosis->state.faults;
    if (!event->note || event->note->kind != NOTE_signal_handler || is_handling_fault(faults))
        return;
    const struct field *fields = event->note->fields;
    const char *signal = fields[FIELD_signal_handler_signal].text;
    struct replacement *found = handlers->signals;
    while (found < handlers->signals + handlers->count && strcmp(found->signal, signal) != 0)
        found++;
    if (found == handlers->signals + MOST_SIGNALS)
        return;
    /* Every change made in a driver is seen, so any other handler is the program's. */
    uint64_t old_handler = fields[FIELD_signal_handler_old_handler].number;
    if (found == handlers->signals + handlers->count || found->current != old_handler) {
        const struct driver_thread *thread = faults_driver_thread(faults, event->thread);
        handlers->count += found == handlers->signals + handlers->count;
        snprintf(found->signal, sizeof found->signal, "%s", signal);
        found->original = old_handler;
        found->call = event->call ? mark_of(event->call)
                                  : (thread ? thread->started_in : (struct call_mark){0});
    }
    found->current = fields[FIELD_signal_handler_new_handler].number;
}

static const char *words_handler(struct diagnosis *diagnosis, uint64_t handler)
{
    if (handler <= IGNORING_HANDLER)
        return handler ? "SIG_IGN" : "SIG_DFL";
    return WORDS(diagnosis, write_location,
                 symbols_find(diagnosis->symbols, handler, ADDRESS_EXACT));
}

/* Python handles SIGINT in every program, whether or not the program cares. */
static bool was_programs_own(const struct diagnosis *diagnosis, const struct replacement *signal)
{
    const struct module *module = trace_find_module(diagnosis->state.trace, signal->original);
    bool is_interpreters = module && strcmp(signal->signal, "SIGINT") == 0 &&
                           strstr(base_name(module->path), "python");
    return signal->original > IGNORING_HANDLER && !is_interpreters;
}

static bool report_handlers(struct diagnosis *diagnosis, const struct handlers_memory *handlers,
                            bool programs_own)
{
    const struct replacement *first = NULL;
    struct writer *names = writer_open_memory();
    for (size_t i = 0; i < handlers->count; i++) {
        const struct replacement *signal = &handlers->signals[i];
        if (signal->current == signal->original ||
            was_programs_own(diagnosis, signal) != programs_own)
            continue;
        write_format(names, "%s%s", first ? ", " : "", signal->signal);
        first = first ? first : signal;
    }
    const char *signals = words_keep(diagnosis, writer_close_to_text(names));
    if (!first)
        return false;
    struct finding *finding =
        REPORT(diagnosis, signal_handler_replaced, programs_own ? SEVERITY_WARNING : SEVERITY_NOTE,
               "The driver %s for %s, starting in %s.",
               programs_own ? "replaced the program's own handlers" : "installed handlers", signals,
               words_mark(diagnosis, first->call));
    finding_add_call(finding, first->call.index);
    finding_evidence(finding, "%s went from %s to %s.", first->signal,
                     words_handler(diagnosis, first->original),
                     words_handler(diagnosis, first->current));
    finding_fix(finding, "%s",
                programs_own ? "If these signals stop reaching the program, install its handlers "
                               "again after that call. For a JVM, preload libjsig.so."
                             : "Nothing, unless the program relies on their default actions.");
    return true;
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    if (!report_handlers(diagnosis, memory, true))
        report_handlers(diagnosis, memory, false);
}

const struct rule signal_handlers_rule = {
    .memory_size = sizeof(struct handlers_memory), .event = on_handler, .conclude = conclude};
