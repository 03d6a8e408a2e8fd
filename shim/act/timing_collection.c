/* When device timing collects: after the program has seen commands finish, before it lets go of
 * objects that the shim's events would keep alive, and in passing while it enqueues. */
#include "shim/act/timing_collection.h"

#include "shim/act/act.h"
#include "shim/act/timing_queues.h"
#include "shim/entry/plan.h"
#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/file.h"
#include "shim/record/peek.h"

_Atomic uint64_t timing_poll_due;
static atomic_bool program_awaits_destruction;

static bool releases_what_events_hold(const struct api_function *function)
{
    return function->id == FN_clReleaseCommandQueue || function->id == FN_clReleaseContext ||
           function->id == FN_clReleaseMemObject;
}

static bool wants(const struct api_function *function)
{
    unsigned id = function->id;
    return function->traits & (ENQUEUES | WAITS) || releases_what_events_hold(function) ||
           id == FN_clFlush || id == FN_clGetEventInfo || id == FN_clRetainCommandQueue ||
           id == FN_clSetContextDestructorCallback;
}

void timing_poll(const struct call *call)
{
    if (call_may_sweep(call)) {
        timing_poll_due = call->entry_ticks + clock_ticks_per_millisecond(file_header);
        timed_queues_sweep(NULL, SWEEP_IN_PASSING);
    }
}

static void count_references(const struct call *call)
{
    unsigned id = call->function->id;
    struct timed_queue *queue = id == FN_clRetainCommandQueue || id == FN_clReleaseCommandQueue
                                    ? timed_queue_find(call->words[0])
                                    : NULL;
    if (queue)
        queue->references += id == FN_clRetainCommandQueue ? 1 : -1;
}

static void sweep_before(const struct call *call)
{
    /* A program may wait for its context's destructor without another call, and an event of the
     * shim's would put that off for ever. */
    if (call->function->traits & RELEASES)
        timed_queues_sweep(NULL, program_awaits_destruction ? SWEEP_AND_LET_GO : SWEEP_BRIEFLY);
    else if (call->function->traits & WAITS)
        timing_poll_if_due(call); /* it may never return */
}

static bool reported_an_end(const struct call *call)
{
    const uint64_t *words = call->words;
    uint64_t status;
    return call->function->id == FN_clGetEventInfo && call_status(call) == CL_SUCCESS &&
           words[ARG_clGetEventInfo_param_name] == CL_EVENT_COMMAND_EXECUTION_STATUS &&
           peek_number(call->thread, (uintptr_t)words[ARG_clGetEventInfo_param_value],
                       sizeof(cl_int), &status) &&
           (cl_int)status <= CL_COMPLETE;
}

static void sweep_after(const struct call *call)
{
    unsigned blocking = plans[call->function->id].blocking;
    if (call->function->id == FN_clFinish || (blocking != API_NO_PARAM && call->words[blocking]))
        timed_queues_sweep(timed_queue_find(call->words[0]), SWEEP_BRIEFLY);
    else if (call->function->traits & WAITS || reported_an_end(call))
        timed_queues_sweep(NULL, SWEEP_BRIEFLY);
    timing_poll_if_due(call);
}

static void collect_around(struct call *call)
{
    if (call->function->id == FN_clSetContextDestructorCallback)
        program_awaits_destruction = true;
    count_references(call);
    if (call_may_sweep(call))
        sweep_before(call);
    uint64_t latest_command = timing_latest_command();
    call_proceed(call);
    struct timed_queue *finished =
        call->function->id == FN_clFinish ? timed_queue_find(call->words[0]) : NULL;
    if (finished && call_status(call) == CL_SUCCESS)
        timed_queue_has_finished(finished, latest_command);
    if (call_may_sweep(call))
        sweep_after(call);
}

const struct act act_timing_collection = {timing_is_on, wants, collect_around};
