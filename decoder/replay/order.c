/* One thread stands for all of the program's. Calls keep the order in which they were entered. A
 * wait during which another thread moved things on takes place where it ended instead, and for
 * no more than it then waited for. Whatever the program learnt by polling or from a callback
 * becomes a wait too. */
#include "decoder/model/constants.h"
#include "decoder/replay/builder.h"

bool order_is_blocking(const struct call *call)
{
    unsigned blocking = api_blocking_param(call->function);
    return blocking != API_NO_PARAM && call->args[blocking].word;
}

static uint32_t first_argument(struct builder *builder, const struct call *call)
{
    return builder_defined(builder, call->args[0].handle);
}

static void mark_queue_done(struct builder *builder, uint32_t queue, uint64_t position)
{
    if (queue && known(builder, queue)->position < position)
        known(builder, queue)->position = position;
}

static void mark_event_done(struct builder *builder, uint32_t event)
{
    struct known *done = known(builder, event);
    done->is_complete = event != 0;
    if (!known(builder, done->queue)->is_out_of_order)
        mark_queue_done(builder, done->queue, done->position);
}

static bool event_is_done(const struct builder *builder, uint32_t event)
{
    const struct known *asked = known(builder, event);
    return asked->is_complete ||
           (asked->queue && known(builder, asked->queue)->position >= asked->position);
}

bool order_is_done(const struct builder *builder, const struct enqueued *command)
{
    return event_is_done(builder, command->event) ||
           known(builder, command->queue)->position >= command->position;
}

/* The driver held the event for longer than the program did, so the last release has to wait. */
static void keep_until_now(struct builder *builder, uint32_t event)
{
    const struct known *kept = known(builder, event);
    if (kept->references == 0 && kept->last_count)
        builder_step(builder, kept->last_count)->position = builder_next_position(builder);
}

static uint32_t await_event(struct builder *builder, uint32_t event)
{
    if (!event || event_is_done(builder, event))
        return 0;
    builder_add_term(builder, number_term(1));
    builder_add_term(builder, (struct term){.kind = TERM_LIST, .type = TYPE_HANDLE, .size = 1});
    builder_add_term(builder, variable_term(event, 0));
    uint32_t wait = builder_add_call(builder, FN_clWaitForEvents, builder_next_position(builder));
    known(builder, event)->last_change = wait;
    mark_event_done(builder, event);
    keep_until_now(builder, event);
    return wait;
}

uint32_t order_await(struct builder *builder, struct enqueued *command)
{
    struct plan *plan = builder->plan;
    if (order_is_done(builder, command) || !command->event_term)
        return 0;
    if (!command->event) {
        command->event = builder_add_variable(builder, VARIABLE_LENT_EVENT, 0);
        plan->variables.items[command->event].defined_by = command->step;
        plan->terms.items[command->event_term] =
            (struct term){.kind = TERM_OUTPUT, .variable = command->event};
        known(builder, command->event)->queue = command->queue;
        known(builder, command->event)->position = command->position;
    }
    uint32_t wait = await_event(builder, command->event);
    if (plan->variables.items[command->event].kind == VARIABLE_LENT_EVENT) {
        builder_add_term(builder, variable_term(command->event, 0));
        builder_add_call(builder, FN_clReleaseEvent, builder_next_position(builder));
    }
    return wait;
}

static void learn_of_event(struct builder *builder, uint32_t event)
{
    uint32_t wait = await_event(builder, event);
    if (wait)
        host_memory_reclaim(builder, known(builder, event)->queue, wait);
}

void order_enter(struct builder *builder, const struct call *call)
{
    enum function_id id = call->function->id;
    if (id == FN_event_notify) {
        if ((int32_t)call->args[ARG_event_notify_event_command_status].word <= 0)
            await_event(builder, first_argument(builder, call));
    } else if (!call_is_callback(call)) {
        builder->calls++;
        builder->movers +=
            call->function->traits & ENQUEUES || id == FN_clSetUserEventStatus || id == FN_clFlush;
    }
}

void order_callback_ended(struct builder *builder, const struct call *callback)
{
    if (callback->function->id != FN_event_notify)
        return;
    uint32_t event = first_argument(builder, callback);
    keep_until_now(builder, event);
    if (known(builder, event)->last_change)
        host_memory_reclaim(builder, known(builder, event)->queue,
                            known(builder, event)->last_change);
}

static bool was_overtaken(const struct builder *builder, const struct open_call *open)
{
    if (open->call->outcome == CALL_UNFINISHED)
        return open->calls != builder->calls;
    return !open->stays_whole && open->movers != builder->movers;
}

static bool says_event_is_over(const struct call *call)
{
    if (call->function->id == FN_clGetEventProfilingInfo)
        return true;
    return call->function->id == FN_clGetEventInfo &&
           call->args[ARG_clGetEventInfo_param_name].word == EVENT_COMMAND_EXECUTION_STATUS &&
           call->args[ARG_clGetEventInfo_param_value].state == CONTENT_PRESENT &&
           (int32_t)call_element(call, ARG_clGetEventInfo_param_value, 0) == 0;
}

void order_place(struct draft *draft)
{
    struct builder *builder = draft->builder;
    const struct call *call = draft->call;
    bool is_overtaken = was_overtaken(builder, draft->open) && !call_failed(call);
    bool goes_last = call->function->id == FN_clReleaseEvent;
    if (draft->succeeded && says_event_is_over(call)) {
        learn_of_event(builder, first_argument(builder, call));
        goes_last = true;
    } else if (call->function->id == FN_clFinish) {
        draft->is_split = is_overtaken && first_argument(builder, call);
    } else if (is_overtaken && order_is_blocking(call)) {
        draft->is_split = true;
        draft_give(draft, api_blocking_param(call->function),
                   (struct term){.kind = TERM_NUMBER, .type = VALUE_BOOLEAN});
    } else if (call->function->traits & WAITS) {
        goes_last = was_overtaken(builder, draft->open);
    }
    if (goes_last)
        draft->position = builder_next_position(builder);
}

static void mark_waited_for(struct builder *builder, const struct open_call *open)
{
    const struct call *call = open->call;
    if (call->function->id == FN_clWaitForEvents) {
        const struct arg *list = &call->args[ARG_clWaitForEvents_event_list];
        for (uint32_t i = 0; i < list->handle_count; i++)
            mark_event_done(builder, builder_defined(builder, list->handles[i].handle));
    } else if (call->function->id == FN_clFinish || order_is_blocking(call)) {
        uint32_t queue = first_argument(builder, call);
        if (call->function->id == FN_clFinish || !known(builder, queue)->is_out_of_order)
            mark_queue_done(builder, queue, open->position);
    }
}

void order_wait_is_over(struct builder *builder, struct open_call *open)
{
    if (open->stays_whole || was_overtaken(builder, open))
        return;
    open->stays_whole = true;
    mark_waited_for(builder, open);
}

void order_after(struct draft *draft)
{
    struct builder *builder = draft->builder;
    const struct call *call = draft->call;
    uint32_t wait = draft->command.step;
    if (draft->is_split) {
        wait = order_await(builder, &draft->command);
        builder_step(builder, wait)->is_unreturned = call->outcome != CALL_RETURNED;
    }
    if (!draft->succeeded)
        return;
    mark_waited_for(builder, draft->open);
    if (call->function->id == FN_clWaitForEvents) {
        const struct arg *list = &call->args[ARG_clWaitForEvents_event_list];
        for (uint32_t i = 0; i < list->handle_count; i++) {
            uint32_t event = builder_defined(builder, list->handles[i].handle);
            if (draft->position != draft->open->position)
                keep_until_now(builder, event);
            host_memory_reclaim(builder, known(builder, event)->queue, wait);
        }
    } else if (says_event_is_over(call)) {
        keep_until_now(builder, first_argument(builder, call));
    } else if (call->function->id == FN_clFinish || order_is_blocking(call)) {
        host_memory_reclaim(builder, draft->command.queue, wait);
    }
}
