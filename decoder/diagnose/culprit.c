#include "decoder/diagnose/culprit.h"

#include <strings.h>

#include "decoder/output/event_text.h"

enum { FRAMES_SHOWN = 6 };

static bool is_named(const struct module *module, const char *prefix)
{
    return module && strncasecmp(base_name(module->path), prefix, strlen(prefix)) == 0;
}

static bool is_runtime(const struct module *module)
{
    static const char *const prefixes[] = {"libc.so",    "libc-2",   "libm.so",  "libm-2",
                                           "libpthread", "libdl",    "ld-",      "libgcc_s",
                                           "libstdc++",  "libc++",   "linux-",   "ntdll",
                                           "msvc",       "kernel32", "ucrtbase", "kernelbase"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (is_named(module, prefixes[i]))
            return true;
    return false;
}

static const char *driver_in(const struct installation *installation, const struct module *module)
{
    for (size_t i = 0; module && i < installation->drivers.count; i++)
        if (installation->drivers.items[i].module == module)
            return base_name(module->path);
    return NULL;
}

void culprit_find(struct culprit *culprit, struct diagnosis *diagnosis, const struct event *event,
                  unsigned field)
{
    const struct installation *installation = &diagnosis->state.installation;
    *culprit = (struct culprit){0};
    backtrace_of_note(&culprit->stack, diagnosis->symbols, event->note, field);
    bool is_found = false, is_in_linker = false;
    for (size_t i = 0; i < culprit->stack.depth; i++) {
        const struct module *module = culprit->stack.frames[i]->module;
        if (!is_found && !is_runtime(module)) {
            is_found = true;
            culprit->module = module;
        }
        if (is_named(module, "ld-"))
            is_in_linker = true;
        else if (driver_in(installation, module))
            is_in_linker = false;
        if (!culprit->driver)
            culprit->driver = driver_in(installation, module);
    }
    if (!is_found && culprit->stack.depth)
        culprit->module = culprit->stack.frames[0]->module;
    /* What a driver depends on is initialised with no frame of the driver's on the stack. */
    culprit->is_loading = is_in_linker && installation->drivers.count && event->call;
    if (culprit->is_loading && !culprit->driver)
        culprit->driver =
            base_name(installation->drivers.items[installation->drivers.count - 1].name);
}

const char *words_culprit(struct diagnosis *diagnosis, const struct culprit *culprit)
{
    const char *name = culprit->module ? base_name(culprit->module->path) : "code outside any file";
    if (!culprit->stack.depth)
        return "the driver";
    if (!culprit->driver || strcmp(culprit->driver, name) == 0)
        return name;
    return WORDS_FORMAT(diagnosis, "%s (used by the driver %s)", name, culprit->driver);
}

bool culprit_is_program(const struct diagnosis *diagnosis, const struct culprit *culprit,
                        const struct call *call)
{
    const struct trace *trace = diagnosis->state.trace;
    return culprit->module && call &&
           (culprit->module == trace_find_module(trace, call->site) ||
            culprit->module == trace_module(trace, 0));
}

bool fault_is_drivers(struct diagnosis *diagnosis, const struct fault *fault)
{
    if (fault->event.call || fault->driver_thread || fault->fate != FAULT_FATAL)
        return fault_is_in_driver(fault);
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, &fault->event, FIELD_fault_stack);
    return culprit.driver && culprit.module != trace_module(diagnosis->state.trace, 0);
}

const struct fault *programs_last_trap(struct diagnosis *diagnosis)
{
    const struct state *state = &diagnosis->state;
    if (!state->ending.fault.note || diagnosis->end_is_explained)
        return NULL;
    const struct fault *fault = faults_latest(&state->faults, state->ending.fault.thread);
    return fault && fault_is_fp_trap(fault) && !fault_is_drivers(diagnosis, fault) ? fault : NULL;
}

bool stack_mentions(const struct backtrace *stack, const char *text)
{
    for (size_t i = 0; i < stack->depth; i++) {
        const struct symbol *frame = stack->frames[i];
        if ((frame->function && strstr(frame->function, text)) ||
            (frame->module && strstr(base_name(frame->module->path), text)))
            return true;
    }
    return false;
}

const char *words_place(struct diagnosis *diagnosis, const struct event *event)
{
    const struct driver_thread *thread =
        faults_driver_thread(&diagnosis->state.faults, event->thread);
    if (event->call && !(thread && call_is_callback(event->call)))
        return WORDS_FORMAT(diagnosis, "inside %s", words_call(diagnosis, event->call));
    if (!thread)
        return state_was_exiting(&diagnosis->state, event->time_ns)
                   ? "while the process was exiting"
                   : "outside any recorded call";
    return WORDS_FORMAT(diagnosis, "on a driver thread that %s started",
                        words_mark(diagnosis, thread->started_in));
}

/* One frame a module is enough to follow the path; `print` shows them all. */
void show_stack(struct diagnosis *diagnosis, struct finding *finding, const struct backtrace *stack)
{
    const struct module *last = NULL;
    for (size_t i = 0, shown = 0; i < stack->depth && shown < FRAMES_SHOWN; i++) {
        const struct symbol *frame = stack->frames[i];
        if (i > 0 && (!frame->module || frame->module == last || is_runtime(frame->module)))
            continue;
        last = frame->module;
        finding_evidence(finding, "  #%-2zu %s", i, WORDS(diagnosis, write_location, frame));
        shown++;
    }
}

void show_fault(struct diagnosis *diagnosis, struct finding *finding, const struct fault *fault,
                const struct culprit *culprit)
{
    finding_evidence(finding, "%s on thread %" PRIu32 "%s",
                     WORDS(diagnosis, write_fault_signal, fault->event.note), fault->event.thread,
                     culprit->stack.depth ? ", at:" : "");
    show_stack(diagnosis, finding, &culprit->stack);
    if (fault->event.call && !call_is_callback(fault->event.call))
        finding_add_call(finding, fault->event.call->index);
}
