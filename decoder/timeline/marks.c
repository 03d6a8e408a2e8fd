#include "decoder/timeline/marks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decoder/output/ending_text.h"
#include "decoder/output/event_text.h"
#include "decoder/output/fp.h"
#include "decoder/output/value_text.h"
#include "decoder/timeline/command_text.h"

struct words {
    struct writer *name, *detail;
};

const char *mark_kind_name(enum mark_kind kind)
{
    static const char *const names[] = {[MARK_ERROR] = "error",           [MARK_FP] = "fp",
                                        [MARK_FAULT] = "fault",           [MARK_GAP] = "gap",
                                        [MARK_UNFINISHED] = "unfinished", [MARK_END] = "end"};
    return names[kind];
}

static struct words begin_words(const char *name)
{
    struct words words = {writer_open_memory(), writer_open_memory()};
    write_text(words.name, name);
    return words;
}

static void tell_in_words(const struct marker *marker, struct mark mark, struct words words)
{
    char *name = writer_close_to_text(words.name);
    char *detail = writer_close_to_text(words.detail);
    mark.name = name;
    mark.detail = detail;
    marker->tell(marker->state, &mark);
    free(name);
    free(detail);
}

static void tell(const struct marker *marker, enum mark_kind kind, const struct event *event,
                 struct words words)
{
    const struct call *call = event->call;
    struct mark mark = {.kind = kind, .time_ns = event->time_ns, .thread = event->thread};
    if (call && !call_is_callback(call))
        mark.call = call->index;
    /* A viewer draws a mark below the call that it lies in, but hides one between two calls. */
    if (call && event->kind == EVENT_END && mark.time_ns > call->start_ns)
        mark.time_ns--;
    tell_in_words(marker, mark, words);
}

static void mark_fp(const struct marker *marker, const struct event *event, struct words words,
                    uint64_t state)
{
    write_fp_state(words.detail, marker->arch, state);
    tell(marker, MARK_FP, event, words);
}

/* A thread's first state is news only if it can trap. */
static void observe_entry(struct marker *marker, const struct event *event)
{
    uint64_t state = event->call->fp_before;
    uint64_t control = ~fp_control_bits(marker->arch, state);
    uint64_t known = word_map_get(&marker->fp_controls, event->thread);
    if (control == known)
        return;
    word_map_set(&marker->fp_controls, event->thread, control);
    if (known)
        mark_fp(marker, event, begin_words("FP state changed between calls"), state);
    else if (fp_unmasked(marker->arch, state))
        mark_fp(marker, event, begin_words("FP exceptions are unmasked"), state);
}

static void observe_fp_after(struct marker *marker, const struct event *event)
{
    const struct call *call = event->call;
    enum trace_arch arch = marker->arch;
    uint64_t control = fp_control_bits(arch, call->fp_after);
    unsigned raised =
        fp_raised(arch, call->fp_after) & ~fp_raised(arch, call->fp_before) & DEADLY_EXCEPTIONS;
    if (control != fp_control_bits(arch, call->fp_before)) {
        word_map_set(&marker->fp_controls, event->thread, ~control);
        mark_fp(marker, event, begin_words("FP state changed by the call"), call->fp_after);
    } else if (raised) {
        struct words words = begin_words("FP raised ");
        write_fp_exceptions(words.name, raised);
        mark_fp(marker, event, words, call->fp_after);
    }
}

static void observe_return(struct marker *marker, const struct event *event)
{
    const struct call *call = event->call;
    if (call_failed(call)) {
        struct words words = begin_words("");
        write_status(words.name, call->status);
        write_call_reference(words.detail, call);
        tell(marker, MARK_ERROR, event, words);
    }
    if (call->fp_after != call->fp_before)
        observe_fp_after(marker, event);
}

static void mark_fault(const struct marker *marker, const struct event *event)
{
    const struct field *fields = event->note->fields;
    struct words words = begin_words("");
    write_escaped_text(words.name, fields[FIELD_fault_signal].text);
    write_fault_signal(words.detail, event->note);
    write_inside(words.detail, event->call);
    write_char(words.detail, '\n');
    struct backtrace backtrace;
    backtrace_of_note(&backtrace, marker->symbols, event->note, FIELD_fault_stack);
    write_backtrace(words.detail, &backtrace, 2, false);
    tell(marker, MARK_FAULT, event, words);
}

static void mark_end(const struct marker *marker, const struct event *event)
{
    struct words words = begin_words(event->note->kind == NOTE_exit ? "exit" : "end");
    struct ending ending = {0};
    ending_observe(&ending, event);
    write_ending(words.detail, &ending);
    ending_free(&ending);
    tell(marker, MARK_END, event, words);
}

static void mark_gap(const struct marker *marker, const struct event *event)
{
    const char *pause = event->gap.is_resumption ? "resumed" : "paused";
    struct words words = begin_words(event->gap.cause == GAP_PAUSED ? pause : "gap");
    write_gap(words.detail, event->gap);
    tell(marker, MARK_GAP, event, words);
}

/* A crash leaves many commands unfinished. The oldest of a queue is the one to suspect. */
void marker_observe_command(struct marker *marker, const struct device_command *command)
{
    bool has_failed = command->outcome == COMMAND_FAILED;
    if (!has_failed) {
        if (command->outcome != COMMAND_UNCOLLECTED ||
            word_map_get(&marker->unfinished_queues, command->queue.number))
            return;
        word_map_set(&marker->unfinished_queues, command->queue.number, 1);
    }
    struct words words = begin_words("");
    write_command_name(words.name, command);
    write_text(words.name, has_failed ? " failed" : " not seen to finish");
    if (has_failed) {
        write_text(words.detail, "ended with ");
        write_status(words.detail, command->status);
    } else {
        write_text(words.detail, "the oldest such command");
    }
    write_text(words.detail, " on ");
    write_handle(words.detail, command->queue);
    tell_in_words(marker,
                  (struct mark){.kind = has_failed ? MARK_ERROR : MARK_UNFINISHED,
                                .time_ns = command->enqueue_ns + 1,
                                .thread = command->thread,
                                .call = command->call},
                  words);
}

void marker_observe(struct marker *marker, const struct event *event)
{
    if (event->kind == EVENT_ENTER)
        observe_entry(marker, event);
    else if (event->kind == EVENT_END && event->call->outcome == CALL_RETURNED)
        observe_return(marker, event);
    else if (event->kind == EVENT_GAP)
        mark_gap(marker, event);
    else if (event->kind == EVENT_NOTE && event->note->kind == NOTE_fault)
        mark_fault(marker, event);
    else if (event->kind == EVENT_NOTE &&
             (event->note->kind == NOTE_exit || event->note->kind == NOTE_run_end))
        mark_end(marker, event);
}
