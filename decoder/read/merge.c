/* Merges the streams by time, and pairs each thread's enter and return records into calls. */
#include <stdlib.h>

#include "decoder/read/decode.h"
#include "decoder/read/read_limits.h"
#include "decoder/support/progress.h"

static uint64_t due_ticks(const struct stream *stream)
{
    return stream->has_gap ? stream->ticks_before_gap : stream->ticks;
}

static bool is_earlier(const struct stream *a, const struct stream *b)
{
    return due_ticks(a) != due_ticks(b) ? due_ticks(a) < due_ticks(b) : a->number < b->number;
}

static void sift_down(struct trace *trace, size_t position)
{
    struct stream **heap = trace->due.items;
    struct stream *sinking = heap[position];
    for (size_t child; (child = 2 * position + 1) < trace->due.count; position = child) {
        child += child + 1 < trace->due.count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], sinking))
            break;
        heap[position] = heap[child];
    }
    heap[position] = sinking;
}

static void requeue_first(struct trace *trace, const struct stream *first)
{
    if (!first->has_record && !first->has_gap)
        trace->due.items[0] = trace->due.items[--trace->due.count];
    if (trace->due.count > 1)
        sift_down(trace, 0);
}

static void gather_streams(struct trace *trace)
{
    const struct chunk_index *index = &trace->source.index;
    /* A live writer refines the rate, but times must not jump once some have been given. */
    if (trace->now_ns == 0)
        trace->ns_per_tick = index->header.ns_per_tick;
    for (uint32_t number = 0; number < index->streams.count; number++) {
        if (number == trace->streams.count)
            *VECTOR_PUSH(trace->streams) = NULL;
        if (!index->streams.items[number])
            continue;
        if (!trace->streams.items[number])
            trace->streams.items[number] = stream_open(&trace->source, number);
        struct stream *stream = trace->streams.items[number];
        stream_advance(stream);
        if (stream->has_record || stream->has_gap)
            *VECTOR_PUSH(trace->due) = stream;
    }
    for (size_t position = trace->due.count / 2; position-- > 0;)
        sift_down(trace, position);
}

/* Multiplies by a 32.32 number without needing 128-bit integers. */
static inline uint64_t ticks_to_ns(const struct trace *trace, uint64_t ticks)
{
    uint64_t rate = trace->ns_per_tick;
    uint64_t low = (uint32_t)ticks;
    return (ticks >> 32) * rate + low * (rate >> 32) + ((low * (uint32_t)rate) >> 32);
}

static size_t find_thread(struct trace *trace, uint32_t number)
{
    size_t count = (size_t)word_map_get(&trace->thread_positions, number);
    if (count)
        return count - 1;
    *VECTOR_PUSH(trace->threads) = (struct thread){.number = number};
    word_map_set(&trace->thread_positions, number, trace->threads.count);
    return trace->threads.count - 1;
}

static inline bool give(const struct trace *trace, struct event *event, enum event_kind kind,
                        uint32_t thread, struct call *call)
{
    *event = (struct event){.kind = kind, .time_ns = trace->now_ns, .thread = thread, .call = call};
    return true;
}

static inline bool end_call(struct trace *trace, struct event *event, struct call *call,
                            enum call_outcome outcome)
{
    call->outcome = outcome;
    trace->open_calls--;
    trace->ended = call;
    return give(trace, event, EVENT_END, call->thread, call);
}

static void start_unwinding(struct trace *trace, size_t thread_position, uint64_t depth,
                            enum call_outcome outcome)
{
    if (depth < trace->threads.items[thread_position].depth)
        trace->unwinding = (struct unwinding){true, thread_position, (uint8_t)depth, outcome};
}

static bool unwind_one(struct trace *trace, struct event *event)
{
    struct unwinding *unwinding = &trace->unwinding;
    struct thread *thread = &trace->threads.items[unwinding->thread_position];
    struct call *call = thread->innermost;
    if (call && call->depth >= unwinding->depth) {
        thread->innermost = call->parent;
        return end_call(trace, event, call, unwinding->outcome);
    }
    thread->depth = unwinding->depth;
    unwinding->is_due = false;
    return false;
}

/* Believes the writer about how many calls are open, but only after a gap: the record may come
 * from a signal handler that interrupted the writer's counting. */
static void switch_thread(struct trace *trace, struct stream *stream)
{
    stream->thread_is_new = false;
    stream->thread_position = find_thread(trace, stream->thread);
    struct thread *thread = &trace->threads.items[stream->thread_position];
    if (!trace->gap_count)
        return;
    if (stream->thread_depth > thread->depth)
        thread->depth = stream->thread_depth;
    else if (stream_record_class(stream) != RECORD_NOTE)
        start_unwinding(trace, stream->thread_position, stream->thread_depth, CALL_END_LOST);
}

static bool give_up_block(struct stream *stream)
{
    stream_abandon_block(stream);
    return false;
}

static inline bool read_enter(struct trace *trace, struct stream *stream, struct thread *thread,
                              struct event *event)
{
    struct pooled_call *entered = pool_take(&trace->pool);
    struct call *call = &entered->call;
    call->parent = NULL;
    bool has_room = trace->open_calls < READ_MAX_OPEN_CALLS;
    if (!has_room || thread->depth >= TRACE_MAX_DEPTH ||
        !decode_enter(trace, stream, entered, thread->innermost)) {
        trace->source.index.is_past_limits |= !has_room;
        pool_release(call);
        return give_up_block(stream);
    }
    if (call_is_callback(call)) {
        call->index = ++trace->callback_count;
    } else {
        call->index = ++trace->call_count;
        stream->calls++;
    }
    entered->entry_order = trace->call_count + trace->callback_count;
    call->thread = thread->number;
    call->depth = thread->depth++;
    call->outcome = CALL_OPEN;
    call->start_ns = trace->now_ns;
    call->duration_ns = 0;
    if (thread->innermost)
        call->parent = call_retain(thread->innermost);
    thread->innermost = call;
    trace->open_calls++;
    return give(trace, event, EVENT_ENTER, thread->number, call);
}

/* The entry was lost, but later records build on this one's deltas and may use what it created. */
static __attribute__((noinline)) bool skip_return(struct trace *trace, struct stream *stream,
                                                  struct thread *thread)
{
    const struct context *context = stream_context(stream);
    if (!context || (thread->depth == 0 && trace->gap_count == 0))
        return give_up_block(stream);
    struct pooled_call *stand_in = pool_take(&trace->pool);
    stand_in->call = (struct call){.function = context->signature->function,
                                   .pointer_size = trace->source.index.header.pointer_size};
    bool is_whole = decode_return(trace, stream, stand_in);
    pool_release(&stand_in->call);
    if (thread->depth > 0)
        thread->depth--;
    return is_whole ? false : give_up_block(stream);
}

static inline bool read_return(struct trace *trace, struct stream *stream, struct thread *thread,
                               struct event *event)
{
    struct call *call = thread->innermost;
    if (!call || call->depth + 1 != thread->depth)
        return skip_return(trace, stream, thread);
    if (!decode_return(trace, stream, pooled(call)))
        return give_up_block(stream);
    call->duration_ns = trace->now_ns > call->start_ns ? trace->now_ns - call->start_ns : 0;
    thread->innermost = call->parent;
    thread->depth--;
    return end_call(trace, event, call, CALL_RETURNED);
}

static bool give_pause(struct trace *trace, struct event *event, uint32_t thread)
{
    report_pause(trace);
    trace->handles.may_be_stale = true;
    give(trace, event, EVENT_GAP, thread, NULL);
    event->gap =
        (struct gap){.cause = GAP_PAUSED, .is_resumption = trace->note.kind == NOTE_resumed};
    return true;
}

static bool start_unpacking(struct trace *trace, struct stream *stream)
{
    if (!packed_times_open(&trace->packed_times, &trace->note))
        return give_up_block(stream);
    trace->packed_times.thread_position = stream->thread_position;
    return false;
}

static bool unpack_one(struct trace *trace, struct event *event)
{
    const struct thread *thread = &trace->threads.items[trace->packed_times.thread_position];
    packed_times_take(&trace->packed_times, &trace->note);
    give(trace, event, EVENT_NOTE, thread->number, thread->innermost);
    event->note = &trace->note;
    return true;
}

static bool read_note(struct trace *trace, struct stream *stream, const struct thread *thread,
                      struct event *event)
{
    const struct note *note = &trace->note;
    if (!decode_note(trace, stream))
        return give_up_block(stream);
    if (!note->layout)
        return false;
    if (note->kind == NOTE_paused || note->kind == NOTE_resumed)
        return give_pause(trace, event, thread->number);
    if (note->kind == NOTE_packed_times)
        return start_unpacking(trace, stream);
    if (note->kind == NOTE_module)
        modules_add(&trace->modules, note);
    else if (note->kind == NOTE_unwound)
        start_unwinding(trace, stream->thread_position, note->fields[FIELD_unwound_depth].number,
                        CALL_ABANDONED);
    else if (note->kind == NOTE_thread_end)
        start_unwinding(trace, stream->thread_position, 0, CALL_ABANDONED);
    give(trace, event, EVENT_NOTE, thread->number, thread->innermost);
    event->note = note;
    return true;
}

static inline struct stream *find_ready(const struct trace *trace)
{
    if (trace->due.count == 0 || trace->unwinding.is_due ||
        packed_times_remain(&trace->packed_times))
        return NULL;
    struct stream *first = trace->due.items[0];
    return first->has_gap || first->thread_is_new ? NULL : first;
}

/* Like the other steps, false if it has no event to show for it. */
static inline bool read_record(struct trace *trace, struct stream *stream, struct event *event)
{
    struct thread *thread = &trace->threads.items[stream->thread_position];
    enum record_class class = stream_record_class(stream);
    trace->now_ns = ticks_to_ns(trace, stream->ticks);
    bool has_event = class == RECORD_ENTER    ? read_enter(trace, stream, thread, event)
                     : class == RECORD_RETURN ? read_return(trace, stream, thread, event)
                                              : read_note(trace, stream, thread, event);
    /* A damaged record leaves its block, so the step fails. Only a note starts an unwinding. */
    if (class == RECORD_NOTE || !stream_step(stream)) {
        trace->ready = NULL;
        stream_advance(stream);
        requeue_first(trace, stream);
    } else if (trace->due.count > 1) {
        sift_down(trace, 0);
        trace->ready = find_ready(trace);
    }
    return has_event;
}

static bool give_gap(struct trace *trace, struct event *event, struct gap gap, uint32_t thread)
{
    report_gap(trace, gap, thread);
    trace->handles.may_be_stale = true;
    trace->handles.version++;
    give(trace, event, EVENT_GAP, thread, NULL);
    event->gap = gap;
    return true;
}

/* Even if as many calls are open after the gap as before, they need not be the same ones. */
static bool read_gap(struct trace *trace, struct stream *stream, struct event *event)
{
    start_unwinding(trace, find_thread(trace, stream->thread_before_gap), 0, CALL_END_LOST);
    stream->has_gap = false;
    requeue_first(trace, stream);
    return give_gap(trace, event, stream->gap, stream->thread_before_gap);
}

static int compare_latest_first(const void *a, const void *b)
{
    uint64_t first = pooled(*(struct call *const *)a)->entry_order;
    uint64_t second = pooled(*(struct call *const *)b)->entry_order;
    return (first < second) - (first > second);
}

static void gather_unfinished_calls(struct trace *trace)
{
    for (size_t i = 0; i < trace->threads.count; i++) {
        for (struct call *call = trace->threads.items[i].innermost; call; call = call->parent)
            *VECTOR_PUSH(trace->unfinished) = call;
        trace->threads.items[i].innermost = NULL;
    }
    if (trace->unfinished.count)
        qsort((void *)trace->unfinished.items, trace->unfinished.count, sizeof(struct call *),
              compare_latest_first);
}

/* No stream is known to have anything to read. */
static bool look_for_more(struct trace *trace, struct event *event)
{
    if (trace->phase == PHASE_IDLE) {
        chunks_update(&trace->source.index);
        if (trace->source.schema.signatures.count == 0)
            schema_load(&trace->source.schema, &trace->source.index);
    }
    if (trace->phase != PHASE_MERGING) {
        trace->phase = PHASE_MERGING;
        gather_streams(trace);
        return false;
    }
    if (trace->source.follows && trace->source.index.live) {
        trace->phase = PHASE_IDLE;
        return give(trace, event, EVENT_IDLE, 0, NULL);
    }
    trace->phase = PHASE_ENDING_CALLS;
    gather_unfinished_calls(trace);
    struct gap gap;
    bool has_event = find_unplaced_gap(trace, &gap) && give_gap(trace, event, gap, 0);
    report_end(trace);
    return has_event;
}

/* Everything that is not a plain record. */
static __attribute__((noinline)) bool take_rare_step(struct trace *trace, struct event *event)
{
    if (packed_times_remain(&trace->packed_times))
        return unpack_one(trace, event);
    if (trace->unwinding.is_due)
        return unwind_one(trace, event);
    if (trace->due.count) {
        struct stream *stream = trace->due.items[0];
        if (stream->has_gap)
            return read_gap(trace, stream, event);
        switch_thread(trace, stream);
        return false;
    }
    if (trace->phase != PHASE_ENDING_CALLS)
        return look_for_more(trace, event);
    return end_call(trace, event, trace->unfinished.items[--trace->unfinished.count],
                    CALL_UNFINISHED);
}

static __attribute__((noinline)) void show_progress(struct trace *trace)
{
    trace->bytes_shown = trace->source.bytes_read;
    if (!trace->source.follows)
        progress_show(trace->silent ? "rereading" : "reading", trace->path, trace_progress(trace));
}

bool trace_next(struct trace *trace, struct event *event)
{
    if (trace->source.bytes_read != trace->bytes_shown)
        show_progress(trace);
    pool_release(trace->ended);
    trace->ended = NULL;
    for (;;) {
        if (!trace->ready)
            trace->ready = find_ready(trace);
        if (trace->ready) {
            if (read_record(trace, trace->ready, event))
                return true;
        } else if (trace->phase == PHASE_ENDING_CALLS && trace->unfinished.count == 0) {
            return false;
        } else if (take_rare_step(trace, event)) {
            return true;
        }
    }
}
