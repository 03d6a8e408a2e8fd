#include "decoder/model/faults.h"

#include <stdlib.h>
#include <string.h>

/* The tracer records fewer faults than this. */
enum { MOST_FAULTS = 16384, LONGEST_INSTRUCTION = 15, ENDLESS_DELIVERIES = 1000 };

void faults_init(struct faults *faults, enum trace_os os)
{
    *faults = (struct faults){.knows_handlers = os != OS_WINDOWS};
    word_map_init(&faults->latest_by_thread);
    word_map_init(&faults->threads_by_number);
}

const struct driver_thread *faults_driver_thread(const struct faults *faults, uint32_t thread)
{
    return (struct driver_thread *)(uintptr_t)word_map_get(&faults->threads_by_number, thread);
}

const struct fault *faults_latest(const struct faults *faults, uint32_t thread)
{
    return (struct fault *)(uintptr_t)word_map_get(&faults->latest_by_thread, thread);
}

static void add_thread(struct faults *faults, const struct event *event)
{
    const struct driver_thread *starter = faults_driver_thread(faults, event->thread);
    struct driver_thread *thread = allocate(1, sizeof *thread);
    thread->fp = event->note->fields[FIELD_thread_start_fp].number;
    if (event->call)
        thread->started_in = mark_of(event->call);
    else if (starter)
        thread->started_in = starter->started_in;
    *VECTOR_PUSH(faults->threads) = thread;
    word_map_set(&faults->threads_by_number,
                 event->note->fields[FIELD_thread_start_new_thread].number, (uintptr_t)thread);
}

bool fault_is_signal(const struct fault *fault, const char *signal)
{
    return strcmp(fault_field(fault, FIELD_fault_signal)->text, signal) == 0;
}

bool fault_is_fp_trap(const struct fault *fault)
{
    return strncmp(fault_field(fault, FIELD_fault_code)->text, "FPE_FLT", strlen("FPE_FLT")) == 0;
}

bool fault_is_in_driver(const struct fault *fault)
{
    return fault->event.call ? !call_is_callback(fault->event.call) : fault->driver_thread != NULL;
}

static bool is_same_fault(const struct fault *earlier, const struct event *event)
{
    const struct field *fields = event->note->fields;
    if (earlier->event.call != event->call)
        return false;
    bool is_at_same_pc =
        fault_field(earlier, FIELD_fault_pc)->number == fields[FIELD_fault_pc].number;
    /* A signal that a handler raises comes at once, or if it is blocked, as the handler returns. */
    if (fields[FIELD_fault_sent].number)
        return earlier->in_handler || is_at_same_pc;
    return is_at_same_pc &&
           fault_field(earlier, FIELD_fault_address)->number == fields[FIELD_fault_address].number;
}

static void deliver(struct faults *faults, struct fault *fault, const struct event *event)
{
    uint64_t handler = event->note->fields[FIELD_fault_handler].number;
    if (!fault || !is_same_fault(fault, event)) {
        if (faults->all.count >= MOST_FAULTS)
            return;
        fault = *VECTOR_PUSH(faults->all) = allocate(1, sizeof *fault);
        fault->event = *event;
        fault->event.note = note_copy(event->note);
        if (event->call)
            call_retain(event->call);
        fault->driver_thread = faults_driver_thread(faults, event->thread);
        word_map_set(&faults->latest_by_thread, event->thread, (uintptr_t)fault);
    }
    fault->deliveries++;
    fault->in_handler = true;
    fault->was_resumed = false;
    fault->met_default_action |= !handler && faults->knows_handlers;
    if (handler)
        fault->last_handler = handler;
}

static void leave_handler(struct fault *fault, uint64_t pc)
{
    fault->in_handler = false;
    /* abort() raises its signal again when a handler returns. */
    fault->was_resumed = pc - fault_field(fault, FIELD_fault_pc)->number <= LONGEST_INSTRUCTION &&
                         !fault_is_signal(fault, "SIGABRT");
}

void faults_observe_note(struct faults *faults, const struct event *event)
{
    enum note_kind kind = event->note->kind;
    struct fault *latest =
        (struct fault *)(uintptr_t)word_map_get(&faults->latest_by_thread, event->thread);
    if (kind == NOTE_thread_start)
        add_thread(faults, event);
    else if (kind == NOTE_fault)
        deliver(faults, latest, event);
    else if (kind == NOTE_fault_handled && latest)
        leave_handler(latest, event->note->fields[FIELD_fault_handled_pc].number);
    else if (kind == NOTE_exit && latest)
        latest->led_to_exit = !latest->was_resumed;
}

static enum fault_fate fate_of(const struct faults *faults, const struct fault *fault,
                               const struct ending *ending)
{
    const struct call *call = fault->event.call;
    bool is_clean = ending->how == ENDED_BY_EXIT && ending->status == 0;
    bool is_last = faults_latest(faults, fault->event.thread) == fault;
    if (fault->met_default_action)
        return FAULT_FATAL;
    if (call && (call->outcome == CALL_RETURNED || call->outcome == CALL_END_LOST))
        return FAULT_SURVIVED;
    if (fault->was_resumed)
        return call && is_last && fault->deliveries > ENDLESS_DELIVERIES ? FAULT_FATAL
                                                                         : FAULT_SURVIVED;
    if (call)
        return is_clean && call->outcome == CALL_ABANDONED ? FAULT_CAUGHT : FAULT_FATAL;
    if (fault->driver_thread && fault->led_to_exit)
        return FAULT_FATAL;
    if (is_last && fault_is_signal(fault, "SIGABRT"))
        return FAULT_FATAL;
    /* Runtimes send a thread elsewhere after a fault that they meant to happen, but no exit handler
     * expects one. */
    if (is_last && !is_clean && ending->exit.note && ending->exit.thread == fault->event.thread &&
        ending->exit.time_ns < fault->event.time_ns)
        return FAULT_FATAL;
    return fault->in_handler && is_last && !is_clean ? FAULT_FATAL : FAULT_SURVIVED;
}

void faults_conclude(struct faults *faults, const struct ending *ending)
{
    for (size_t i = 0; i < faults->all.count; i++)
        faults->all.items[i]->fate = fate_of(faults, faults->all.items[i], ending);
}

void faults_free(struct faults *faults)
{
    for (size_t i = 0; i < faults->all.count; i++) {
        struct fault *fault = faults->all.items[i];
        if (fault->event.call)
            call_release(fault->event.call);
        free((struct note *)fault->event.note);
        free(fault);
    }
    for (size_t i = 0; i < faults->threads.count; i++)
        free(faults->threads.items[i]);
    free(faults->all.items);
    free(faults->threads.items);
    word_map_free(&faults->latest_by_thread);
    word_map_free(&faults->threads_by_number);
}
