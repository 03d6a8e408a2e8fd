#include "shim/entry/call.h"

#include <string.h>

#include "shim/act/act.h"
#include "shim/annotations.h"
#include "shim/entry/binding.h"
#include "shim/entry/library.h"
#include "shim/entry/nesting.h"
#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/contents.h"
#include "shim/record/context.h"
#include "shim/record/file.h"
#include "shim/session.h"
#include "shim/settings.h"

int32_t call_status(const struct call *call)
{
    if (call->function->result.type == TYPE_STATUS)
        return (int32_t)call->result;
    uint8_t errcode = plans[call->function->id].errcode;
    uint64_t status = 0;
    if (errcode != API_NO_PARAM)
        peek_number(call->thread, (uintptr_t)call->words[errcode], sizeof(int32_t), &status);
    return (int32_t)status;
}

void call_fail(struct call *call, int32_t status)
{
    uint8_t errcode = plans[call->function->id].errcode;
    call->result = call->function->result.type == TYPE_STATUS ? (uint32_t)status : 0;
    if (errcode != API_NO_PARAM && call->words[errcode])
        *(int32_t *)(uintptr_t)call->words[errcode] = status;
}

HOT_INLINE void invoke(struct call *call)
{
    if (LIKELY(call->target)) {
        call->result = api_invokers[call->function->id](call->target, call->words);
    } else {
        os_missing_function(call);
        call_fail(call, CL_INVALID_OPERATION);
    }
}

/* Things that cost system calls are looked at for each new call site and once a millisecond. */
static void refresh(struct thread *thread)
{
    if (!thread->is_watched) {
        thread->is_watched = true;
        os_thread_watch(thread);
    }
    clock_calibrate(file_header);
    os_watch_refresh();
    if (thread->stream)
        thread->stream->refresh_due = clock_ticks() + clock_ticks_per_millisecond(file_header);
}

HOT_INLINE bool is_ready(const struct stream *stream, uint64_t now)
{
    return stream && stream->epoch == atomic_load_explicit(&session.epoch, memory_order_relaxed) &&
           now < stream->refresh_due && stream_has_room(stream);
}

static bool borrow_context(struct call *call)
{
    call->stream = stream_borrow(call->thread);
    if (call->stream)
        call->context = context_get(call->stream, call->function, call->site);
    return call->stream;
}

static void put_stack(struct stream *stream, const uint64_t *frames, size_t depth)
{
    uint8_t *out = varint_put(stream->next_record, STATE_STACK << RECORD_CLASS_BITS | RECORD_STATE);
    out = varint_put(out, depth * sizeof *frames);
    memcpy(out, frames, depth * sizeof *frames);
    stream->next_record = out + depth * sizeof *frames;
}

enum treatment { TO_RECORD, TO_PASS_ON, TO_HIDE };

/* Everything that a call can need first. */
static COLD enum treatment prepare_to_enter(struct call *call)
{
    session_start(call->function);
    struct thread *thread = call->thread = thread_in_trace();
    if (thread && nesting_forwards(call))
        return TO_PASS_ON;
    struct stream *stream = thread ? thread->stream : NULL;
    const struct context *known = stream && stream->epoch == session.epoch
                                      ? *context_place(stream, call->function, call->site)
                                      : NULL;
    if (!call->binding)
        call->target =
            known && known->target ? known->target : os_resolve(call->function->name, call->site);
    if (!thread || thread->depth == TRACE_MAX_DEPTH)
        return TO_PASS_ON;
    bool is_hidden = recording_is_paused && plans[call->function->id].is_hidden_by_pause;
    if (is_hidden && known && (known->target || call->binding))
        return TO_HIDE;
    annotations_catch_up(thread);
    if (!known || !thread->is_watched || clock_ticks() >= stream->refresh_due)
        refresh(thread);
    library_register(call);

    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = settings.stacks && !is_hidden ? os_backtrace(frames, TRACE_MAX_FRAMES) : 0;
    if (!borrow_context(call))
        return TO_PASS_ON;
    if (!call->binding)
        call->context->target = call->target;
    if (depth)
        put_stack(call->stream, frames, depth);
    if (is_hidden)
        stream_give_back(thread, call->stream);
    return is_hidden ? TO_HIDE : TO_RECORD;
}

HOT_INLINE bool enter_quickly(struct call *call, uint64_t now)
{
    struct thread *thread = call->thread;
    if (!thread || thread->depth || thread->own_call || settings.stacks)
        return false;
    struct stream *stream = thread->stream;
    stream_take(thread);
    struct context *context =
        is_ready(stream, now) ? *context_place(stream, call->function, call->site) : NULL;
    if (context && !call->binding)
        call->target = context->target;
    if (UNLIKELY(!context || context->defined_in != stream->sequence || !call->target)) {
        stream_give_back(thread, stream);
        return false;
    }
    call->stream = stream;
    call->context = context;
    return true;
}

HOT_INLINE uint8_t *begin_record(struct call *call, enum record_class class, uint64_t now,
                                 uint64_t fp)
{
    struct stream *stream = call->stream;
    if (UNLIKELY(fp != stream->fp)) {
        stream->fp = fp;
        stream_put_state(stream, STATE_FP, &stream->fp, 1);
    }
    stream_put_time(stream, now);
    return varint_put(stream->next_record, call->context->tag | class);
}

HOT_INLINE uint8_t *put_words(const struct call *call, uint8_t *out)
{
    const uint64_t *words = call->words;
    struct remembered *last = call->context->params;
    unsigned count = call->function->param_count, changed = 0;
    uint8_t *mask = out;
    out += (count + 7) / 8;
    for (unsigned i = 0; i < count; i++) {
        uint64_t word = words[i];
        if (word != last[i].word) {
            changed |= 1U << i;
            out = change_put(&call->stream->changes, out, &last[i].word, word);
        }
    }
    mask[0] = (uint8_t)changed;
    if (count > 8)
        mask[1] = (uint8_t)(changed >> 8);
    return out;
}

HOT_INLINE void record_entry(struct call *call, const struct plan *plan, uint64_t now, uint64_t fp)
{
    struct stream *stream = call->stream;
    struct thread *thread = call->thread;
    uint8_t *out = put_words(call, begin_record(call, RECORD_ENTER, now, fp));
    /* Saved before any pointer is followed. */
    stream_publish(stream, out);
    stream->calls += call->function->origin != ORIGIN_CALLBACK;
    nesting_push(call);
    stream_publish(stream, contents_put_inputs(call, plan, out));
    stream_give_back(thread, stream);
}

/* The specification makes these outputs optional, so a driver treats both cases alike. */
HOT_INLINE void lend_outputs(struct call *call, const struct plan *plan)
{
    uint64_t *words = call->words;
    const struct pointer_plan *output = plan->pointers + plan->input_count;
    for (const struct pointer_plan *end = output + plan->output_count; output < end; output++) {
        if (output->position == plan->errcode && !words[output->position]) {
            call->lent_status = 0;
            words[output->position] = (uintptr_t)&call->lent_status;
        } else if (output->actual != API_NO_PARAM && words[output->position] &&
                   !words[output->actual]) {
            call->lent_count = LENT_COUNT_UNSET;
            words[output->actual] = (uintptr_t)&call->lent_count;
        }
    }
}

static COLD bool prepare_to_return(struct call *call, uint64_t now)
{
    struct thread *thread = thread_in_trace();
    /* In the child of a fork, or after a switch of stacks, the call is no longer open. */
    if (thread != call->thread || thread->depth <= call->depth ||
        thread->open_calls[call->depth] != call)
        return false;
    nesting_unwind(thread, call->depth + 1);
    if (thread->is_loading)
        os_load_ended(thread);
    if (!thread->stream || now >= thread->stream->refresh_due)
        refresh(thread);
    if (borrow_context(call))
        return true;
    thread->depth = call->depth;
    return false;
}

HOT_INLINE bool return_quickly(struct call *call, uint64_t now)
{
    struct thread *thread = call->thread;
    struct stream *stream = thread->stream;
    const struct context *context = call->context;
    stream_take(thread);
    if (LIKELY(stream == call->stream && is_ready(stream, now) &&
               thread->depth == call->depth + 1 && !thread->is_loading &&
               context->defined_in == stream->sequence && context->site == call->site &&
               context->function == call->function))
        return true;
    stream_give_back(thread, stream);
    return false;
}

HOT_INLINE void record_return(struct call *call, const struct plan *plan)
{
    uint64_t fp = arch_fp_state(), now = clock_ticks();
    if (UNLIKELY(!return_quickly(call, now)) && !prepare_to_return(call, now))
        return;
    struct stream *stream = call->stream;
    struct thread *thread = call->thread;
    struct context *context = call->context;
    uint64_t result = call->function->result.type == TYPE_NOTHING ? 0 : call->result;
    uint8_t *out = begin_record(call, RECORD_RETURN, now, fp);
    out = change_put(&stream->changes, out, &context->result, result);
    stream_publish(stream, contents_put_outputs(call, plan, out));
    nesting_pop(call);
    stream_give_back(thread, stream);
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the recorder
void call_proceed(struct call *call)
{
    if (!call->pending_acts) {
        invoke(call);
        return;
    }
    int next = __builtin_ctz(call->pending_acts);
    call->pending_acts &= call->pending_acts - 1;
    if (next == ACT_recorder) {
        call_proceed(call);
        record_return(call, &plans[call->function->id]);
    } else {
        acts[next]->around(call);
    }
}

uint64_t call_trace(enum function_id id, uint64_t *words, uintptr_t site)
{
    uint64_t fp = arch_fp_state(), now = clock_ticks();
    const struct plan *plan = &plans[id];
    struct call call;
    call.function = &api_functions[id];
    call.words = words;
    call.site = site;
    call.thread = os_current_thread();
    binding_claim(&call);

    if (UNLIKELY(!enter_quickly(&call, now))) {
        enum treatment treatment = prepare_to_enter(&call);
        if (treatment == TO_PASS_ON)
            invoke(&call);
        else if (treatment == TO_HIDE)
            call_hidden(&call);
        if (treatment != TO_RECORD)
            return call.result;
        now = clock_ticks();
    }
    record_entry(&call, plan, now, fp);
    lend_outputs(&call, plan);
    if (UNLIKELY(plan->acts)) {
        call.entry_ticks = now;
        call.pending_acts = plan->acts | 1U << ACT_recorder;
        call_proceed(&call);
    } else {
        invoke(&call);
        record_return(&call, plan);
    }
    return call.result;
}
