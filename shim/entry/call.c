#include "shim/entry/call.h"

#include <string.h>

#include "shim/act/act.h"
#include "shim/annotations.h"
#include "shim/entry/library.h"
#include "shim/entry/nesting.h"
#include "shim/entry/quick_path.h"
#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/context.h"
#include "shim/record/file.h"
#include "shim/session.h"
#include "shim/settings.h"

int32_t call_status(const struct call *call)
{
    return status_of(call, &plans[call->function->id].layout);
}

void call_fail(struct call *call, int32_t status)
{
    uint8_t errcode = plans[call->function->id].layout.errcode;
    call->result = call->function->result.type == TYPE_STATUS ? (uint32_t)status : 0;
    if (errcode != API_NO_PARAM && call->words[errcode])
        *(int32_t *)(uintptr_t)call->words[errcode] = status;
}

void call_lacks_target(struct call *call)
{
    os_missing_function(call);
    call_fail(call, CL_INVALID_OPERATION);
}

enum { BUSY_REFRESH_MS = 16 };

/* Things that cost system calls are looked at for each new call site, after a millisecond without
 * a record, and less often in a busy loop. */
static void refresh(struct thread *thread)
{
    if (!thread->is_watched) {
        thread->is_watched = true;
        os_thread_watch(thread);
    }
    clock_calibrate(file_header);
    os_watch_refresh();
    struct stream *stream = thread->stream;
    if (stream) {
        stream->quiet_ticks = clock_ticks_per_millisecond(file_header);
        stream->refresh_due = clock_ticks() + BUSY_REFRESH_MS * stream->quiet_ticks;
    }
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
    if (!known || !thread->is_watched || stream_needs_refresh(stream, clock_ticks()))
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

bool call_enter_slowly(struct call *call)
{
    enum treatment treatment = prepare_to_enter(call);
    if (treatment == TO_PASS_ON)
        invoke(call, call->function->id);
    else if (treatment == TO_HIDE)
        call_hidden(call);
    return treatment == TO_RECORD;
}

bool call_return_slowly(struct call *call, uint64_t now)
{
    struct thread *thread = thread_in_trace();
    /* In the child of a fork, or after a switch of stacks, the call is no longer open. */
    if (thread != call->thread || thread->depth <= call->depth ||
        thread->open_calls[call->depth] != call)
        return false;
    nesting_unwind(thread, call->depth + 1);
    if (thread->is_loading)
        os_load_ended(thread);
    if (!thread->stream || stream_needs_refresh(thread->stream, now))
        refresh(thread);
    if (borrow_context(call))
        return true;
    thread->depth = call->depth;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the recorder
void call_proceed(struct call *call)
{
    if (!call->pending_acts) {
        invoke(call, call->function->id);
        return;
    }
    int next = __builtin_ctz(call->pending_acts);
    call->pending_acts &= call->pending_acts - 1;
    if (next == ACT_recorder) {
        call_proceed(call);
        record_return(call, &plans[call->function->id].layout);
    } else {
        acts[next]->around(call);
    }
}

uint64_t call_trace(enum function_id id, uint64_t *words, uintptr_t site)
{
    return trace_call(id, &plans[id].layout, words, site);
}
