#include "decoder/model/ending.h"

#include <stdlib.h>

#include "decoder/read/peek.h"

static void forget(struct event *kept)
{
    if (kept->call)
        call_release(kept->call);
    free((struct note *)kept->note);
    *kept = (struct event){0};
}

static void keep(struct event *kept, const struct event *event)
{
    forget(kept);
    *kept = *event;
    kept->note = note_copy(event->note);
    if (event->call)
        call_retain(event->call);
}

/* An abort or a second crash inside the handler is only a consequence of the first fault. */
static bool is_inside_handler(const struct ending *ending, const struct event *event)
{
    return ending->fault.note && !ending->fault_was_handled &&
           ending->fault.thread == event->thread && ending->fault.call == event->call;
}

static void take_from_run_end(struct ending *ending, const struct field *fields)
{
    ending->status = (int64_t)fields[FIELD_run_end_status].number;
    ending->signal = fields[FIELD_run_end_signal].size ? fields[FIELD_run_end_signal].text : NULL;
    if (fields[FIELD_run_end_timed_out].number)
        ending->how = ENDED_BY_TIMEOUT;
    else
        ending->how = ending->signal ? ENDED_BY_SIGNAL : ENDED_BY_EXIT;
}

static void observe_note(struct ending *ending, const struct event *event)
{
    if (event->note->kind == NOTE_fault && !is_inside_handler(ending, event)) {
        keep(&ending->fault, event);
        ending->fault_was_handled = false;
    } else if (event->note->kind == NOTE_fault_handled && event->thread == ending->fault.thread) {
        ending->fault_was_handled = true;
    } else if (event->note->kind == NOTE_exit) {
        keep(&ending->exit, event);
    } else if (event->note->kind == NOTE_run_end) {
        free(ending->run_end);
        ending->run_end = note_copy(event->note);
        ending->run_end_ns = event->time_ns;
        take_from_run_end(ending, ending->run_end->fields);
    }
}

/* Other threads go on for a moment after a fatal fault, so their calls prove less. */
static bool shows_recovery(const struct ending *ending, const struct call *returned)
{
    if (ending->exit.note)
        return false;
    if (returned->thread == ending->fault.thread)
        return true;
    return ending->fault_was_handled && !ending->fault.call &&
           returned->start_ns > ending->fault.time_ns;
}

void ending_observe(struct ending *ending, const struct event *event)
{
    if (event->kind == EVENT_NOTE)
        observe_note(ending, event);
    if (event->kind != EVENT_END)
        return;
    if (event->call->outcome == CALL_UNFINISHED) {
        struct call *call = call_retain(event->call);
        *VECTOR_PUSH(ending->unfinished) = call;
    } else if (ending->fault.note && event->call->outcome == CALL_RETURNED &&
               shows_recovery(ending, event->call)) {
        forget(&ending->fault);
    }
}

/* Windows shows a fault before any handler has had it. One that none takes ends the process
 * without the exit note that every orderly end leaves. */
static bool fault_was_fatal(const struct ending *ending, const struct trace *trace)
{
    if (!ending->fault.note)
        return false;
    if (trace_header(trace)->os == OS_WINDOWS)
        return !ending->fault_was_handled && !ending->exit.note &&
               !trace_writer_lives(trace_path(trace));
    return !ending->fault.note->fields[FIELD_fault_handler].number;
}

static bool ended_well(const struct ending *ending)
{
    if (ending->status_unknown)
        return ending->fault_was_handled ||
               (!ending->fault.call && ending->fault.thread != ending->exit.thread);
    return ending->how == ENDED_BY_EXIT && ending->status == 0;
}

static void infer_way(struct ending *ending, const struct trace *trace)
{
    if (fault_was_fatal(ending, trace)) {
        ending->how = ENDED_BY_SIGNAL;
        ending->signal = ending->fault.note->fields[FIELD_fault_signal].text;
    } else if (ending->exit.note) {
        ending->how = ENDED_BY_EXIT;
        ending->status = (int64_t)ending->exit.note->fields[FIELD_exit_status].number;
        ending->status_unknown = ending->exit.note->fields[FIELD_exit_status_unknown].number;
    } else if (trace_writer_lives(trace_path(trace))) {
        ending->how = ENDED_NOT_YET;
    }
}

void ending_conclude(struct ending *ending, const struct trace *trace)
{
    if (!ending->run_end)
        infer_way(ending, trace);
    if (ended_well(ending))
        forget(&ending->fault);
}

void ending_free(struct ending *ending)
{
    forget(&ending->fault);
    forget(&ending->exit);
    free(ending->run_end);
    for (size_t i = 0; i < ending->unfinished.count; i++)
        call_release(ending->unfinished.items[i]);
    free(ending->unfinished.items);
}
