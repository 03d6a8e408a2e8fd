/* fork-after-init and call-during-exit: calls at times when a driver cannot be relied on. */
#include <stdlib.h>

#include "decoder/diagnose/words.h"

struct fork_memory {
    struct note *forked;
    struct finding *finding;
};

static void on_fork(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    (void)diagnosis;
    struct fork_memory *fork = memory;
    if (event->note && event->note->kind == NOTE_forked && !fork->forked)
        fork->forked = note_copy(event->note);
}

static struct finding *report_fork(struct diagnosis *diagnosis, const struct note *forked,
                                   struct call_mark call)
{
    const struct field *fields = forked->fields;
    struct finding *finding =
        REPORT(diagnosis, fork_after_init, SEVERITY_WARNING,
               "This process is a fork of one that had already called %s, and went on to call %s. "
               "A driver's threads and device connections do not survive fork.",
               fields[FIELD_forked_first_function].text, words_mark(diagnosis, call));
    finding_evidence(finding, "The parent is process %" PRIu64 ", traced in %s.",
                     fields[FIELD_forked_parent_pid].number,
                     fields[FIELD_forked_parent_trace].text);
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call.site));
    finding_fix(finding, "Fork before the first OpenCL call, or exec in the child. In Python, use "
                         "multiprocessing's \"spawn\" start method.");
    return finding;
}

/* The child's first call starts the finding, which then answers for any that hangs or crashes. */
static void on_childs_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct fork_memory *fork = memory;
    if (!fork->forked)
        return;
    if (!fork->finding) {
        fork->finding = report_fork(diagnosis, fork->forked, mark_of(call));
        finding_add_call(fork->finding, call->index);
    }
    if (call->outcome == CALL_UNFINISHED && !is_explained(diagnosis, call)) {
        struct group *group =
            group_start_cause(diagnosis, FINDING_fork_after_init, call, call->index, 0);
        if (group)
            group->finding = fork->finding;
    }
}

static void conclude_fork(struct diagnosis *diagnosis, void *memory)
{
    (void)diagnosis;
    free(((struct fork_memory *)memory)->forked);
}

const struct rule fork_after_init_rule = {.memory_size = sizeof(struct fork_memory),
                                          .call = on_childs_call,
                                          .event = on_fork,
                                          .conclude = conclude_fork};

/* Releases from static destructors are common and mostly work, so they are only a note. */
static void on_late_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    if (!state_was_exiting(&diagnosis->state, call->start_ns) || call->parent)
        return;
    bool is_cause = call->outcome != CALL_RETURNED;
    if (is_cause && is_explained(diagnosis, call))
        return;
    struct group *group = (is_cause ? group_start_cause
                                    : group_start)(diagnosis, FINDING_call_during_exit, call, 0, 0);
    if (!group)
        return;
    struct finding *finding = group->finding =
        REPORT(diagnosis, call_during_exit,
               is_cause || call_failed(call) ? SEVERITY_WARNING : SEVERITY_NOTE,
               "%s was called from %s while the process was exiting, when the driver may already "
               "have shut down.",
               words_call(diagnosis, call), words_site(diagnosis, call->site));
    if (call_failed(call))
        finding_evidence(finding, "It failed with %s.", words_status(diagnosis, call->status));
    finding_fix(finding, "Finish with OpenCL before main returns: not in an atexit handler, a "
                         "global's destructor or a thread that is still running.");
}

const struct rule call_during_exit_rule = {.call = on_late_call};
