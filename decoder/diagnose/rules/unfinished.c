/* Calls that never returned, though nothing faulted in them: driver-exit, endless-wait, and for
 * the rest unfinished-call. */
#include "decoder/diagnose/culprit.h"
#include "decoder/diagnose/likely_argument.h"
#include "decoder/output/ending_text.h"
#include "decoder/output/units.h"

enum { MANY_POLLS = 10, LONG_WAIT_NS = 1000000000 };

/* 0 where the trace does not say when the process ended. */
static uint64_t time_inside(const struct ending *ending, const struct call *call)
{
    return ending->run_end_ns > call->start_ns ? ending->run_end_ns - call->start_ns : 0;
}

/* A busy program is inside some call whenever it is stopped. */
static bool was_just_entered(const struct ending *ending, const struct call *call)
{
    uint64_t time = time_inside(ending, call);
    return time && time < LONG_WAIT_NS && time < call->start_ns / 10;
}

/* By the user, a watchdog or a batch system. */
static bool was_stopped(const struct ending *ending)
{
    static const char *const signals[] = {"SIGINT", "SIGTERM", "SIGALRM", "SIGXCPU"};
    for (size_t i = 0; ending->how == ENDED_BY_SIGNAL && ending->signal && i < COUNT_OF(signals);
         i++)
        if (strcmp(ending->signal, signals[i]) == 0)
            return true;
    return ending->how == ENDED_BY_TIMEOUT;
}

static void conclude_exit(struct diagnosis *diagnosis, void *memory)
{
    (void)memory;
    const struct event *exit = &diagnosis->state.ending.exit;
    if (diagnosis->end_is_explained || !exit->note)
        return;
    if (exit->call ? call_is_callback(exit->call)
                   : !faults_driver_thread(&diagnosis->state.faults, exit->thread))
        return;
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, exit, FIELD_exit_stack);
    if (culprit_is_program(diagnosis, &culprit, exit->call))
        return;
    struct finding *finding = REPORT(
        diagnosis, driver_exit, SEVERITY_ERROR, "%s ended the process with %s(%" PRId64 ") %s.",
        words_culprit(diagnosis, &culprit), exit->note->fields[FIELD_exit_function].text,
        (int64_t)exit->note->fields[FIELD_exit_status].number, words_place(diagnosis, exit));
    blame_for_end(diagnosis, finding);
    if (exit->call) {
        finding_add_call(finding, exit->call->index);
        show_call_evidence(diagnosis, finding, exit->call);
    }
    if (culprit.stack.depth)
        finding_evidence(finding, "The exit came from:");
    show_stack(diagnosis, finding, &culprit.stack);
    show_stderr(diagnosis, finding);
    finding_fix(finding, "A driver that gives up usually says why on stderr, which 'cltrace run "
                         "--stderr' keeps. It should have returned an error: try another version, "
                         "and report it with this trace.");
}

const struct rule driver_exit_rule = {.conclude = conclude_exit};

static struct finding *report_gate(struct diagnosis *diagnosis, struct call_mark waiter,
                                   const struct gate *gate)
{
    const char *event = words_handle(diagnosis, gate->event);
    struct finding *finding =
        REPORT(diagnosis, endless_wait, SEVERITY_ERROR,
               "%s waits for %s, which %s made and clSetUserEventStatus never completed.",
               words_mark(diagnosis, waiter), event, words_mark(diagnosis, gate->created));
    finding_add_call(finding, waiter.index);
    finding_add_call(finding, gate->created.index);
    finding_evidence(finding, "Created by %s", words_mark_and_site(diagnosis, gate->created));
    if (gate->first_waiter.function)
        finding_evidence(finding, "Holds up %s",
                         words_mark_and_site(diagnosis, gate->first_waiter));
    finding_fix(finding,
                "Call clSetUserEventStatus(%s, CL_COMPLETE) before the wait or from another "
                "thread, on error paths too.",
                event);
    return finding;
}

static struct finding *report_wait_in_callback(struct diagnosis *diagnosis, const struct call *call)
{
    struct finding *finding =
        REPORT(diagnosis, endless_wait, SEVERITY_ERROR,
               "%s waits inside %s, on the thread that the driver needs to finish the work.",
               words_call(diagnosis, call), words_call(diagnosis, call->parent));
    finding_fix(finding, "OpenCL does not allow blocking calls in a callback. Have the callback "
                         "wake a thread of the program's, and wait there.");
    return finding;
}

static struct finding *report_endless_kernel(struct diagnosis *diagnosis, const struct call *call)
{
    const struct pending *command;
    struct pending_cursor cursor = {0};
    do
        command = queues_next_pending(&diagnosis->state.queues, &cursor);
    while (command && !(command->is_launch && command->call.index < call->index));
    if (!command)
        return NULL;
    struct finding *finding =
        REPORT(diagnosis, endless_wait, SEVERITY_ERROR,
               "%s was still waiting for %s, launched by %s, when the process was stopped.",
               words_call(diagnosis, call), words_kernel(diagnosis, command->kernel),
               words_mark(diagnosis, command->call));
    show_pending(diagnosis, finding, call->index);
    suspect_narrow_sizes(finding, command);
    finding_fix(finding, "Look in the kernel for a loop that never ends, or a barrier that only "
                         "some work-items reach. If it is merely slow, allow more time.");
    return finding;
}

static struct finding *endless_wait(struct diagnosis *diagnosis, const struct call *call)
{
    struct state *state = &diagnosis->state;
    const struct roles *roles = roles_of(state->roles, call);
    bool blocks = call_blocks(call, roles);
    /* Releasing a queue waits for its commands in some drivers. */
    if (!blocks && call->function->id != FN_clReleaseCommandQueue)
        return NULL;
    const struct gate *gate = queues_gate_of(&state->queues, &state->objects, call, roles);
    if (gate)
        return report_gate(diagnosis, mark_of(call), gate);
    if (blocks && call->parent)
        return report_wait_in_callback(diagnosis, call);
    bool is_stuck = was_stopped(&state->ending) && !was_just_entered(&state->ending, call);
    return is_stuck ? report_endless_kernel(diagnosis, call) : NULL;
}

static const char *unfinished_fix(const struct ending *ending, const struct call *call)
{
    const char *signal = ending->signal ? ending->signal : "";
    if (was_stopped(ending) && was_just_entered(ending, call))
        return "This call had only just begun, so it did not hang. Allow more time, or look for a "
               "loop in the program: 'cltrace summary' shows what it repeats.";
    if (ending->how == ENDED_UNKNOWN)
        return "The process was killed or hung. 'cltrace run' records which signal ended it, and "
               "its --timeout ends a hang.";
    if (ending->how == ENDED_BY_SIGNAL && strcmp(signal, "SIGKILL") == 0)
        return "Unless someone killed it, suspect the out-of-memory killer (see dmesg), a batch "
               "system's limit, or the driver itself.";
    if (!ending->fault.note && (strcmp(signal, "SIGSEGV") == 0 || strcmp(signal, "SIGFPE") == 0 ||
                                strcmp(signal, "SIGABRT") == 0 || strcmp(signal, "SIGBUS") == 0))
        return "The fault itself was not recorded. Record again, without --no-signals.";
    return "If the call hangs, attach a debugger and look at the driver's threads, or try another "
           "driver.";
}

/* Loaders start the drivers in the first call, one after another. */
static void show_starting_driver(struct diagnosis *diagnosis, struct finding *finding,
                                 const struct call *call)
{
    const struct installation *installation = &diagnosis->state.installation;
    if (call->index != 1 || diagnosis->state.is_fork || !installation->drivers.count)
        return;
    finding_evidence(finding, "The last driver that the loader turned to is %s.",
                     installation->drivers.items[installation->drivers.count - 1].name);
    finding_fix(finding, "'cltrace doctor' starts each driver alone, and names one that hangs.");
}

static struct finding *unfinished_call(struct diagnosis *diagnosis, const struct call *call)
{
    const struct ending *ending = &diagnosis->state.ending;
    struct finding *finding =
        REPORT(diagnosis, unfinished_call, SEVERITY_WARNING, "The trace ends inside %s%s.",
               words_call(diagnosis, call),
               ending->how == ENDED_UNKNOWN
                   ? ""
                   : WORDS_FORMAT(diagnosis, ": %s", WORDS(diagnosis, write_ending, ending)));
    if (call_blocks(call, roles_of(diagnosis->state.roles, call)))
        show_pending(diagnosis, finding, call->index);
    show_starting_driver(diagnosis, finding, call);
    finding_fix(finding, "%s",
                ending->how == ENDED_BY_EXIT
                    ? "The program exited while the call ran. Let it return first."
                    : unfinished_fix(ending, call));
    return finding;
}

/* A fatal fault in the program's own code; NULL if there was none. */
static const struct fault *programs_fault(const struct faults *faults)
{
    for (size_t i = 0; i < faults->all.count; i++) {
        const struct fault *fault = faults->all.items[i];
        if (fault->fate == FAULT_FATAL && !fault_is_in_driver(fault))
            return fault;
    }
    return NULL;
}

static struct finding *explain(struct diagnosis *diagnosis, const struct call *call)
{
    const struct group *group = group_explaining(diagnosis, call->index);
    if (group) {
        finding_evidence(group->finding, "%s never returned.", words_call(diagnosis, call));
        return group->finding;
    }
    struct finding *finding = endless_wait(diagnosis, call);
    if (finding) {
        finding_add_call(finding, call->index);
        finding_evidence(finding, "Waiting at %s", words_site(diagnosis, call->site));
    }
    return finding;
}

/* The latest calls, if all asked whether an event that a user event holds up had completed. */
struct polling {
    struct call_mark last;
    struct gate gate;
    uint64_t count;
};

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct polling *polling = memory;
    struct state *state = &diagnosis->state;
    if (call->function->id == FN_clFlush)
        return;
    const struct gate *gate =
        call->function->id == FN_clGetEventInfo &&
                call->args[ARG_clGetEventInfo_param_name].word == EVENT_COMMAND_EXECUTION_STATUS
            ? queues_gate_of_event(&state->queues,
                                   object_passed(&state->objects, call->args, KIND_event))
            : NULL;
    if (gate)
        *polling = (struct polling){mark_of(call), *gate, polling->count + 1};
    else
        polling->count = 0;
}

static bool report_polling(struct diagnosis *diagnosis, const struct polling *polling)
{
    const struct ending *ending = &diagnosis->state.ending;
    if (polling->count < MANY_POLLS || !(was_stopped(ending) || ending->how == ENDED_UNKNOWN))
        return false;
    struct finding *finding = report_gate(diagnosis, polling->last, &polling->gate);
    finding_evidence(finding, "The program asked %" PRIu64 " times in a row, at %s", polling->count,
                     words_site(diagnosis, polling->last.site));
    blame_for_end(diagnosis, finding);
    return true;
}

/* One finding: calls that hang beside a known cause are most likely held up by it. */
static void conclude_unfinished(struct diagnosis *diagnosis, void *memory)
{
    const struct ending *ending = &diagnosis->state.ending;
    const struct fault *fault = programs_fault(&diagnosis->state.faults);
    /* An abort may be a watchdog's, so a known cause of a hang is still worth telling. */
    if (diagnosis->end_is_explained || (fault && !fault_field(fault, FIELD_fault_sent)->number))
        return;
    if (report_polling(diagnosis, memory))
        return;
    struct finding *finding = NULL;
    const struct call *latest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < ending->unfinished.count; i++) {
        const struct call *call = ending->unfinished.items[i];
        if (!call_is_programs(call))
            continue;
        latest = call;
        count++;
        finding = finding ? finding : explain(diagnosis, call);
    }
    if (!latest || (fault && !finding))
        return;
    if (!finding) {
        finding = unfinished_call(diagnosis, latest);
        finding_add_call(finding, latest->index);
        show_call_evidence(diagnosis, finding, latest);
    }
    if (was_stopped(ending) && time_inside(ending, latest))
        finding_evidence(finding, "%s had been open for %s.", words_call(diagnosis, latest),
                         WORDS(diagnosis, write_duration, time_inside(ending, latest), 0));
    if (count > 1)
        finding_evidence(finding, "%zu calls were open in all.", count);
    /* An exit from another thread or a callback is the program's choice, and a running program may
     * go on. */
    bool chose_to_exit = ending->how == ENDED_BY_EXIT &&
                         (!ending->exit.call || call_is_callback(ending->exit.call)) &&
                         finding->kind != FINDING_endless_wait;
    if (ending->how == ENDED_NOT_YET || ended_cleanly(diagnosis) || chose_to_exit) {
        finding->severity = SEVERITY_WARNING;
    } else {
        blame_for_end(diagnosis, finding);
        show_stderr(diagnosis, finding);
    }
}

const struct rule unfinished_rule = {
    .memory_size = sizeof(struct polling), .call = on_call, .conclude = conclude_unfinished};
