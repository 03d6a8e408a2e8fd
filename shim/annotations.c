#include "shim/annotations.h"

#include "cltrace/annotate.h"
#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/entry/nesting.h"
#include "shim/entry/plan.h"
#include "shim/record/clock.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"
#include "shim/session.h"

atomic_bool recording_is_paused;

static void copy_name(struct thread *thread, char *copy, const char *name)
{
    size_t length;
    if (!peek_string_length(thread, (uintptr_t)name, &length))
        length = 0;
    length = length < THREAD_REGION_NAME_SIZE ? length : THREAD_REGION_NAME_SIZE - 1;
    *peek_copy((uint8_t *)copy, (uintptr_t)name, length) = '\0';
}

static void note_region(const char *name)
{
    NOTE_WRITE(region_begin, [FIELD_region_begin_name] = field_text(name));
}

void annotations_catch_up(struct thread *thread)
{
    for (uint32_t i = 0; i < thread->early_depth; i++)
        note_region(i < THREAD_EARLY_REGIONS ? thread->early_regions[i] : "");
    thread->early_depth = 0;
}

static void mark_region(bool begins, const char *name)
{
    struct thread *thread = thread_get();
    if (!thread)
        return;
    if (session_is_started()) {
        char copy[THREAD_REGION_NAME_SIZE];
        annotations_catch_up(thread);
        if (begins) {
            copy_name(thread, copy, name);
            note_region(copy);
        } else {
            note_write(NOTE_region_end, NULL, 0);
        }
    } else if (begins) {
        if (thread->early_depth < THREAD_EARLY_REGIONS)
            copy_name(thread, thread->early_regions[thread->early_depth], name);
        thread->early_depth++;
    } else if (thread->early_depth > 0) {
        thread->early_depth--;
    }
}

static void set_paused(bool pauses)
{
    if (atomic_exchange(&recording_is_paused, pauses) == pauses || !session_is_started())
        return;
    /* This takes every thread off the quick path. */
    if (pauses)
        session_drop_caches();
    note_write(pauses ? NOTE_paused : NOTE_resumed, NULL, 0);
}

OS_EXPORT void cltrace_annotate(int what, const char *name)
{
    if (what == CLTRACE_REGION_BEGIN || what == CLTRACE_REGION_END)
        mark_region(what == CLTRACE_REGION_BEGIN, name);
    else if (what == CLTRACE_PAUSE || what == CLTRACE_RESUME)
        set_paused(what == CLTRACE_PAUSE);
}

void annotations_start(void)
{
    if (recording_is_paused)
        note_write(NOTE_paused, NULL, 0);
}

static bool gives_lasting_object(const struct api_param *param, bool is_result)
{
    bool is_object = param->type == TYPE_CREATED || param->type == TYPE_HANDLE;
    return is_object && param->group != KIND_event && (is_result || api_is_output(param));
}

bool pause_hides(const struct api_function *function)
{
    const struct transfer *transfer = transfer_next(function, NULL);
    if (function->traits & ENQUEUES)
        return !transfer || transfer->role != ROLE_FREE;
    if (function->traits & (RETAINS | RELEASES))
        return function->params[0].group == KIND_event;
    /* An address is an allocation's or an extension function's. */
    bool is_kept = transfer || function->traits & BUILDS || function->result.type == TYPE_ADDRESS ||
                   gives_lasting_object(&function->result, true);
    for (size_t i = 0; i < function->param_count; i++)
        is_kept |= gives_lasting_object(&function->params[i], false);
    return !is_kept;
}

void call_hidden(struct call *call)
{
    struct thread *thread = call->thread;
    struct call *outer = thread->own_call;
    uint32_t kept = 1U << ACT_injection | 1U << ACT_timing_disguise | 1U << ACT_callbacks |
                    1U << ACT_fp_control | 1U << ACT_checksums_objects | 1U << ACT_checksums_order |
                    (outer ? 0 : 1U << ACT_timing_collection);
    call->pending_acts = plans[call->function->id].acts & kept;
    /* As one of the shim's own it is open for the sake of nesting, but not in the trace. */
    call->seal = nesting_seal(call);
    call->depth = thread->depth;
    call->entry_ticks = clock_ticks();
    thread->own_call = call;
    call_proceed(call);
    thread->own_call = outer;
}
