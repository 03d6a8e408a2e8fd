/* CLTRACE_DEVICE_TIMING: keeps an event for each command. timing_collection.c decides when their
 * times are collected, and timing_disguise.c keeps it all from the program. */
#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/act/own_event.h"
#include "shim/act/timing_queues.h"

static bool enqueues(const struct api_function *function)
{
    return function->traits & ENQUEUES && api_event_param(function) != API_NO_PARAM;
}

static void keep_event(struct call *call)
{
    /* Without an event of the program's, this one has to fail. */
    if (call->function->id == FN_clEnqueueMarker && !call->words[ARG_clEnqueueMarker_event]) {
        call_proceed(call);
        return;
    }
    uint64_t event = call_proceed_with_event(call);
    if (!event)
        return;
    bool names_queue = call->function->params[0].type == TYPE_HANDLE;
    timed_queue_add(call, names_queue ? call->words[0] : queue_of_event(library_of(call), event),
                    event);
}

const struct act act_timing = {timing_is_on, enqueues, keep_event};
