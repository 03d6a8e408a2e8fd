/* The path of a call that needs nothing unusual. call.c has the slow paths, and the copy of this
 * one that serves any function; wrappers.c has a copy for each frequent function. */
#ifndef SHIM_ENTRY_QUICK_PATH_H
#define SHIM_ENTRY_QUICK_PATH_H

#include "shim/act/act.h"
#include "shim/act/own_event.h"
#include "shim/act/timing_collection.h"
#include "shim/act/timing_queues.h"
#include "shim/entry/binding.h"
#include "shim/entry/nesting.h"
#include "shim/entry/plan.h"
#include "shim/record/clock.h"
#include "shim/record/contents.h"
#include "shim/record/context.h"
#include "shim/session.h"
#include "shim/settings.h"

/* False if the call is not to be recorded, in which case it has been made. */
COLD bool call_enter_slowly(struct call *call);
/* False if the return is not to be recorded. */
COLD bool call_return_slowly(struct call *call, uint64_t now);
COLD void call_lacks_target(struct call *call);

HOT_INLINE int32_t status_of(const struct call *call, const struct layout *layout)
{
    if (layout->result_type == TYPE_STATUS)
        return (int32_t)call->result;
    uint8_t errcode = layout->errcode;
    uint64_t status = 0;
    if (errcode != API_NO_PARAM)
        peek_number(call->thread, (uintptr_t)call->words[errcode], sizeof(int32_t), &status);
    return (int32_t)status;
}

HOT_INLINE void invoke(struct call *call, enum function_id id)
{
    if (LIKELY(call->target))
        call->result = api_invokers[id](call->target, call->words);
    else
        call_lacks_target(call);
}

/* The clock is read last, here and on return: the processor fetches what comes before it meanwhile,
 * and nothing after. */
HOT_INLINE bool enter_quickly(struct call *call, uint64_t *now)
{
    struct thread *thread = call->thread;
    if (UNLIKELY(!thread || thread->depth || thread->own_call || settings.stacks))
        return false;
    struct stream *stream = stream_take_if_ready(thread);
    if (UNLIKELY(!stream))
        return false;
    struct context *context = *context_place(stream, call->function, call->site);
    if (LIKELY(context && !call->binding))
        call->target = context->target;
    *now = clock_ticks();
    if (UNLIKELY(!context || context->defined_in != stream->sequence || !call->target ||
                 stream_needs_refresh(stream, *now))) {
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
    uint8_t *out = stream->next_record;
    uint32_t tag = call->context->tag | class;
    stream_put_time(stream, now);
    if (UNLIKELY(tag >= 0x80))
        return varint_put(out, tag);
    *out = (uint8_t)tag;
    return out + 1;
}

HOT_INLINE uint8_t *put_words(const struct call *call, unsigned count, uint8_t *out)
{
    const uint64_t *words = call->words;
    struct remembered *last = call->context->params;
    unsigned changed = 0;
    uint8_t *mask = out;
    out += (count + 7) / 8;
    LAYOUT_LOOP
    for (unsigned i = 0; i < count; i++) {
        uint64_t word = words[i];
        if (UNLIKELY(word != last[i].word)) {
            changed |= 1U << i;
            out = change_put(&call->stream->changes, out, &last[i].word, word);
        }
    }
    mask[0] = (uint8_t)changed;
    if (count > 8)
        mask[1] = (uint8_t)(changed >> 8);
    return out;
}

HOT_INLINE void record_entry(struct call *call, const struct layout *layout, uint64_t now,
                             uint64_t fp)
{
    struct stream *stream = call->stream;
    struct thread *thread = call->thread;
    uint8_t *out = put_words(call, layout->param_count, begin_record(call, RECORD_ENTER, now, fp));
    /* Saved before any pointer is followed. */
    stream_publish(stream, out);
    stream->calls += !layout->is_callback;
    nesting_push(call);
    stream_publish(stream, contents_put_inputs(call, layout, out));
    stream_give_back(thread, stream);
}

/* The specification makes these outputs optional, so a driver treats both cases alike. */
HOT_INLINE void lend_outputs(struct call *call, const struct layout *layout)
{
    uint64_t *words = call->words;
    LAYOUT_LOOP
    for (unsigned i = layout->input_count; i < layout->pointer_count; i++) {
        const struct pointer_layout *output = &layout->pointers[i];
        if (output->position == layout->errcode && !words[output->position]) {
            call->lent_status = 0;
            words[output->position] = (uintptr_t)&call->lent_status;
        } else if (output->actual != API_NO_PARAM && words[output->position] &&
                   !words[output->actual]) {
            call->lent_count = LENT_COUNT_UNSET;
            words[output->actual] = (uintptr_t)&call->lent_count;
        }
    }
}

HOT_INLINE bool return_quickly(struct call *call, uint64_t *now)
{
    struct thread *thread = call->thread;
    const struct context *context = call->context;
    struct stream *stream = stream_take_if_ready(thread);
    bool is_as_left = LIKELY(stream == call->stream && thread->depth == call->depth + 1 &&
                             !thread->is_loading && context->defined_in == stream->sequence &&
                             context->site == call->site && context->function == call->function);
    *now = clock_ticks();
    if (LIKELY(is_as_left && !stream_needs_refresh(stream, *now)))
        return true;
    if (stream)
        stream_give_back(thread, stream);
    return false;
}

HOT_INLINE void record_return(struct call *call, const struct layout *layout)
{
    uint64_t fp = arch_fp_state(), now;
    if (UNLIKELY(!return_quickly(call, &now)) && !call_return_slowly(call, now))
        return;
    struct stream *stream = call->stream;
    struct thread *thread = call->thread;
    struct context *context = call->context;
    uint64_t result = layout->result_type == TYPE_NOTHING ? 0 : call->result;
    bool succeeded = status_of(call, layout) == 0;
    uint8_t *out = begin_record(call, RECORD_RETURN, now, fp);
    out = change_put(&stream->changes, out, &context->result, result);
    stream_publish(stream, contents_put_outputs(call, layout, succeeded, out));
    nesting_pop(call);
    stream_give_back(thread, stream);
}

/* What the two acts of device timing do to a launch. A driver's enqueue leaves the processor unable
 * to predict returns, so each frame of theirs would cost about as much as a record. */
HOT_INLINE void launch_with_timing(struct call *call, const struct layout *layout)
{
    uint64_t *output = &call->words[ARG_clEnqueueNDRangeKernel_event];
    void *lent;
    own_event_ask(output, &lent);
    invoke(call, FN_clEnqueueNDRangeKernel);
    uint64_t event = own_event_take(call, output, &lent, status_of(call, layout) == 0);
    if (event)
        timed_queue_add(call, call->words[ARG_clEnqueueNDRangeKernel_command_queue], event);
    record_return(call, layout);
    timing_poll_if_due(call);
}

HOT_INLINE uint64_t trace_call(enum function_id id, const struct layout *layout, uint64_t *words,
                               uintptr_t site)
{
    uint64_t fp = arch_fp_state(), now;
    struct call call;
    call.function = &api_functions[id];
    call.words = words;
    call.site = site;
    call.thread = os_current_thread();
    binding_claim(&call);

    if (UNLIKELY(!enter_quickly(&call, &now))) {
        if (!call_enter_slowly(&call))
            return call.result;
        now = clock_ticks();
    }
    record_entry(&call, layout, now, fp);
    lend_outputs(&call, layout);
    uint32_t wanting = plans[id].acts;
    if (id == FN_clEnqueueNDRangeKernel &&
        wanting == (1U << ACT_timing | 1U << ACT_timing_collection)) {
        call.entry_ticks = now;
        launch_with_timing(&call, layout);
    } else if (UNLIKELY(wanting)) {
        call.entry_ticks = now;
        call.pending_acts = wanting | 1U << ACT_recorder;
        call_proceed(&call);
    } else {
        invoke(&call, id);
        record_return(&call, layout);
    }
    return call.result;
}

#endif
