#include "shim/act/checksums_order.h"

#include "shim/act/act.h"
#include "shim/act/checksums_objects.h"
#include "shim/opencl.h"
#include "shim/record/peek.h"

enum { EAGER_NS = 200000, CALLBACK_PATIENCE_NS = 1000000000 };

static const char gated[] = "commands were waiting for a user event";

static atomic_uint open_callbacks, ended_callbacks;
/* While `ended_callbacks` is one less than this, the same callback is still in the way. */
static atomic_uint stuck_at;

bool is_of_same_driver(struct thread *thread, uint64_t word, uint64_t known)
{
    uint64_t dispatch, known_dispatch;
    return peek_number(thread, (uintptr_t)word, sizeof(void *), &dispatch) &&
           peek_number(thread, (uintptr_t)known, sizeof(void *), &known_dispatch) &&
           dispatch == known_dispatch;
}

/* Negative too for an event that the driver does not know. */
static cl_int status_of(struct library *library, uint64_t event)
{
    cl_int status = CL_INVALID_EVENT;
    (void)LIBRARY_STATUS(library, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                         sizeof status, WORD_OF(&status), 0);
    return status;
}

static const struct api_param *wait_list_of(const struct api_function *function)
{
    for (size_t i = 0; function->traits & ENQUEUES && i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        if (param->form == FORM_ARRAY && param->type == TYPE_HANDLE && param->group == KIND_event)
            return param;
    }
    return NULL;
}

/* False if the wait list is unsound, or as soon as `visit` is false. */
static bool each_awaited(const struct call *call, bool (*visit)(const struct call *, uint64_t))
{
    const struct api_param *param = wait_list_of(call->function);
    uintptr_t list = (uintptr_t)call->words[param - call->function->params];
    /* A command buffer's launch starts with a count. */
    bool names_queue = call->function->params[0].type == TYPE_HANDLE;
    uint64_t known = call->words[names_queue ? 0 : ARG_clEnqueueCommandBufferKHR_command_buffer];
    for (size_t i = 0; i < call->words[param->count]; i++) {
        uint64_t event;
        if (!peek_number(call->thread, list + i * sizeof list, sizeof list, &event) ||
            !is_of_same_driver(call->thread, event, known) || !visit(call, event))
            return false;
    }
    return true;
}

/* The program may flush the event's queue only after the shim has started to wait. */
static bool prepare_for(const struct call *call, uint64_t event)
{
    struct library *library = library_of(call);
    cl_command_queue queue = NULL;
    if (!objects_close_gate(event) && status_of(library, event) == CL_QUEUED)
        (void)LIBRARY_STATUS(library, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof queue,
                             WORD_OF(&queue), 0);
    if (queue && WORD_OF(queue) != call->words[0])
        (void)LIBRARY_STATUS(library, clFlush, WORD_OF(queue));
    return true;
}

static bool can_complete(const struct call *call, uint64_t event)
{
    return status_of(library_of(call), event) >= CL_COMPLETE;
}

const char *order_forbids_waiting(const struct call *call)
{
    if (call->depth > 0 || call->thread->is_drivers)
        return "it was launched from a callback";
    if (objects_have_closed_gate())
        return gated;
    return each_awaited(call, can_complete) ? NULL : "it waited for a command that failed";
}

/* A driver may run commands and callbacks on one thread, and the callback may want a lock that the
 * launching thread holds. */
struct callback_watch {
    unsigned ended;
    uint64_t since;
};

static bool callback_is_stuck(struct callback_watch *watch, uint64_t now)
{
    if (!open_callbacks || watch->ended != ended_callbacks)
        *watch = (struct callback_watch){ended_callbacks, now};
    else if (now - watch->since > CALLBACK_PATIENCE_NS)
        stuck_at = watch->ended + 1;
    return stuck_at == watch->ended + 1 && now - watch->since > CALLBACK_PATIENCE_NS / 100;
}

/* It polls, because another thread can put a user event in the way at any moment. */
static const char *poll_until_complete(struct library *library, uint64_t event)
{
    uint64_t start = os_monotonic_ns();
    struct callback_watch watch = {ended_callbacks, start};
    cl_int status;
    while ((status = status_of(library, event)) > CL_COMPLETE) {
        uint64_t now = os_monotonic_ns();
        if (objects_have_closed_gate())
            return gated;
        if (callback_is_stuck(&watch, now))
            return "a callback did not return";
        if (now - start < EAGER_NS)
            os_yield();
        else
            os_nap();
    }
    return status == CL_COMPLETE ? NULL : "a command failed";
}

const char *order_await(struct library *library, uint64_t queue, uint64_t event)
{
    (void)LIBRARY_STATUS(library, clFlush, queue);
    const char *obstacle = poll_until_complete(library, event);
    /* A status alone does not promise that the command's results are visible to this thread. */
    if (!obstacle)
        (void)LIBRARY_STATUS(library, clWaitForEvents, 1,
                             WORD_OF(&(cl_event){(cl_event)(uintptr_t)event}));
    (void)LIBRARY_STATUS(library, clReleaseEvent, event);
    return obstacle;
}

static bool can_hold_up_commands(const struct api_function *function)
{
    return function->origin == ORIGIN_CALLBACK || wait_list_of(function);
}

static void watch(struct call *call)
{
    if (call->function->origin != ORIGIN_CALLBACK) {
        each_awaited(call, prepare_for);
        call_proceed(call);
        return;
    }
    open_callbacks++;
    call_proceed(call);
    open_callbacks--;
    ended_callbacks++;
}

const struct act act_checksums_order = {checksums_are_on, can_hold_up_commands, watch};
