#include "decoder/model/queues.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/model/constants.h"
#include "decoder/model/host_ranges.h"
#include "decoder/model/kernels.h"
#include "decoder/read/cursor.h"

enum { MOST_PENDING = 512 };

/* A slot may have gone to a newer user event since the set was made. */
static uint64_t still_closed(const struct queues *queues, struct gate_set set)
{
    uint64_t closed = set.slots & queues->closed_slots;
    for (uint64_t rest = closed; rest; rest &= rest - 1)
        if (queues->gates[__builtin_ctzll(rest)].created.index > set.as_of)
            closed &= ~(1ULL << __builtin_ctzll(rest));
    return closed;
}

static struct object *queue_of(const struct objects *objects, const struct call *call,
                               const struct roles *roles)
{
    struct object *queue =
        roles->handles_in & 1 ? object_passed(objects, &call->args[0], KIND_queue) : NULL;
    return queue && queue->order.queue ? queue : NULL;
}

static const struct object *awaited_event(const struct objects *objects, const struct call *call,
                                          const struct roles *roles, size_t which)
{
    const struct object *event = object_inside(objects, call, &call->args[roles->wait_list], which);
    return event && event->handle.kind == KIND_event ? event : NULL;
}

static size_t awaited_count(const struct call *call, const struct roles *roles)
{
    return roles->wait_list == API_NO_PARAM ? 0 : call->args[roles->wait_list].handle_count;
}

static uint64_t gates_before(const struct queues *queues, const struct objects *objects,
                             const struct call *call, const struct roles *roles)
{
    uint64_t slots = 0;
    if (!queues->closed_slots)
        return 0;
    for (size_t i = 0; i < awaited_count(call, roles); i++) {
        const struct object *event = awaited_event(objects, call, roles, i);
        slots |= event ? still_closed(queues, event->order.gates) : 0;
    }
    const struct object *queue = queue_of(objects, call, roles);
    if (queue && !(queue->order.queue->is_out_of_order && call->function->traits & ENQUEUES))
        slots |= still_closed(queues, queue->order.gates);
    return slots;
}

const struct gate *queues_gate_of(const struct queues *queues, const struct objects *objects,
                                  const struct call *call, const struct roles *roles)
{
    uint64_t slots = gates_before(queues, objects, call, roles);
    return slots ? &queues->gates[__builtin_ctzll(slots)] : NULL;
}

const struct gate *queues_gate_of_event(const struct queues *queues, const struct object *event)
{
    uint64_t slots = event ? still_closed(queues, event->order.gates) : 0;
    return slots ? &queues->gates[__builtin_ctzll(slots)] : NULL;
}

static void close_gate(struct queues *queues, struct object *event)
{
    if (queues->closed_slots == UINT64_MAX)
        return;
    int slot = __builtin_ctzll(~queues->closed_slots);
    queues->closed_slots |= 1ULL << slot;
    queues->gates[slot] = (struct gate){.event = event->handle, .created = event->created};
    event->order.gates = (struct gate_set){1ULL << slot, event->created.index};
}

static void open_gate(struct queues *queues, const struct object *event)
{
    if (event && event->created.function->id == FN_clCreateUserEvent)
        queues->closed_slots &= ~still_closed(queues, event->order.gates);
}

/* A released queue's commands may still run, so it stays for as long as its object does. */
static void add_queue(struct queues *queues, struct object *object, const struct call *call)
{
    struct queue *queue = NULL;
    for (size_t i = 0; i < queues->all.count && !queue; i++)
        if (!object_at(queues->all.items[i]->object))
            queue = queues->all.items[i];
    if (!queue)
        queue = *VECTOR_PUSH(queues->all) = allocate(1, sizeof *queue);
    unsigned list = ARG_clCreateCommandQueue_properties;
    uint64_t properties = call->function->id == FN_clCreateCommandQueue ? call->args[list].word : 0;
    for (size_t i = 0; i + 1 < call_element_count(call, list); i += 2)
        if (call_element(call, list, i) == QUEUE_PROPERTIES)
            properties = call_element(call, list, i + 1);
    queue->object = (struct object_link){object, object->handle};
    queue->is_out_of_order = properties & QUEUE_OUT_OF_ORDER;
    queue->first = queue->commands.count = 0;
    object->order.queue = queue;
}

static struct pending *push_command(struct queue *queue)
{
    if (queue->commands.count == MOST_PENDING) {
        size_t first = queue->first > MOST_PENDING / 2 ? queue->first : MOST_PENDING / 2;
        queue->commands.count -= first;
        queue->first = 0;
        memmove(queue->commands.items, queue->commands.items + first,
                queue->commands.count * sizeof *queue->commands.items);
    }
    return VECTOR_PUSH(queue->commands);
}

static uint64_t work_items(const struct call *call)
{
    if (call->function->id != FN_clEnqueueNDRangeKernel)
        return 0;
    uint64_t items = 1;
    for (size_t i = 0; i < call_element_count(call, ARG_clEnqueueNDRangeKernel_global_work_size);
         i++)
        items *= call_element(call, ARG_clEnqueueNDRangeKernel_global_work_size, i);
    return items;
}

/* On entry, since a driver's thread can start a command before its call returns. */
static void add_command(struct queue *queue, const struct objects *objects, const struct call *call,
                        const struct roles *roles)
{
    struct pending *command = push_command(queue);
    *command = (struct pending){
        .call = mark_of(call), .start_ns = call->start_ns, .blocks = call_blocks(call, roles)};
    command->is_launch = roles->kernel != API_NO_PARAM;
    if (command->is_launch) {
        command->kernel = (struct object_link){launched_kernel(objects, call, roles),
                                               call->args[roles->kernel].handle};
        command->work_items = work_items(call);
    } else {
        host_ranges_of(call, command->host);
    }
}

static void skip_done(struct queue *queue, uint64_t through)
{
    const struct pending *commands = queue->commands.items;
    while (queue->first < queue->commands.count &&
           (commands[queue->first].is_done || commands[queue->first].call.index <= through))
        queue->first++;
    if (queue->first == queue->commands.count)
        queue->first = queue->commands.count = 0;
}

static void finish_only(struct queue *queue, uint64_t index)
{
    for (size_t i = queue->commands.count;
         i-- > queue->first && queue->commands.items[i].call.index >= index;)
        if (queue->commands.items[i].call.index == index)
            queue->commands.items[i].is_done = true;
    skip_done(queue, 0);
}

static void finish_command(struct queue *queue, uint64_t index)
{
    if (queue->is_out_of_order)
        finish_only(queue, index);
    else
        skip_done(queue, index);
}

static void finish_event(const struct object *event)
{
    const struct object *queue = event ? object_at(event->parent) : NULL;
    if (queue && queue->handle.kind == KIND_queue && queue->order.queue)
        finish_command(queue->order.queue, event->created.index);
}

void queues_enter(struct queues *queues, const struct objects *objects, const struct call *call,
                  const struct roles *roles)
{
    if (call->function->traits & ENQUEUES) {
        const struct object *queue = queue_of(objects, call, roles);
        if (queue)
            add_command(queue->order.queue, objects, call, roles);
    } else if (call->function->id == FN_clSetUserEventStatus) {
        open_gate(queues, object_passed(objects, &call->args[0], KIND_event));
    } else if (call->function->id == FN_event_notify &&
               (int32_t)call->args[ARG_event_notify_event_command_status].word <= 0) {
        finish_event(object_passed(objects, &call->args[0], KIND_event));
    }
}

static void pass_gates_on(struct queues *queues, const struct objects *objects,
                          struct object *queue, const struct call *call, const struct roles *roles)
{
    uint64_t slots = gates_before(queues, objects, call, roles);
    for (uint64_t rest = slots; rest; rest &= rest - 1) {
        struct gate *gate = &queues->gates[__builtin_ctzll(rest)];
        if (!gate->first_waiter.function)
            gate->first_waiter = mark_of(call);
    }
    queue->order.gates =
        (struct gate_set){still_closed(queues, queue->order.gates) | slots, call->index};
    for (unsigned positions = roles->created_out; positions;) {
        const struct arg *created = &call->args[take_position(&positions)];
        struct object *event =
            created->handle_count ? object_inside(objects, call, created, 0) : NULL;
        if (event && event->handle.kind == KIND_event)
            event->order.gates = (struct gate_set){slots, call->index};
    }
}

static void end_enqueue(struct queues *queues, const struct objects *objects,
                        const struct call *call, const struct roles *roles)
{
    struct object *queue = queue_of(objects, call, roles);
    if (!queue)
        return;
    if (call_failed(call))
        finish_only(queue->order.queue, call->index);
    else if (call_blocks(call, roles))
        finish_command(queue->order.queue, call->index);
    else if (queues->closed_slots)
        pass_gates_on(queues, objects, queue, call, roles);
}

static bool reports_completion(const struct call *call)
{
    const struct arg *answer = &call->args[ARG_clGetEventInfo_param_value];
    return call->args[ARG_clGetEventInfo_param_name].word == EVENT_COMMAND_EXECUTION_STATUS &&
           answer->state == CONTENT_PRESENT && answer->size >= sizeof(int32_t) &&
           (int32_t)load_word(answer->bytes, sizeof(int32_t)) <= 0;
}

void queues_end(struct queues *queues, const struct objects *objects, const struct call *call,
                const struct roles *roles)
{
    const struct api_function *function = call->function;
    if (call->outcome != CALL_RETURNED)
        return;
    if (function->traits & ENQUEUES)
        end_enqueue(queues, objects, call, roles);
    if (call_failed(call))
        return;
    if (call_blocks(call, roles))
        for (size_t i = 0; i < awaited_count(call, roles); i++)
            finish_event(awaited_event(objects, call, roles, i));
    if (function->id == FN_clFinish) {
        const struct object *queue = queue_of(objects, call, roles);
        if (queue)
            skip_done(queue->order.queue, call->index);
    } else if (function->id == FN_clGetEventInfo && reports_completion(call)) {
        finish_event(object_passed(objects, &call->args[0], KIND_event));
    } else if (function->result.type == TYPE_CREATED && function->id != FN_UNKNOWN) {
        struct object *created = objects_find(objects, call->result.word, call->result.handle);
        if (created && created->handle.kind == KIND_queue)
            add_queue(queues, created, call);
        else if (created && function->id == FN_clCreateUserEvent)
            close_gate(queues, created);
    }
}

const struct pending *queues_next_pending(const struct queues *queues,
                                          struct pending_cursor *cursor)
{
    for (; cursor->queue < queues->all.count; cursor->queue++, cursor->command = 0) {
        const struct queue *queue = queues->all.items[cursor->queue];
        while (queue->first + cursor->command < queue->commands.count) {
            const struct pending *command =
                &queue->commands.items[queue->first + cursor->command++];
            if (!command->is_done)
                return command;
        }
    }
    return NULL;
}

void queues_forget(struct queues *queues)
{
    for (size_t i = 0; i < queues->all.count; i++)
        skip_done(queues->all.items[i], UINT64_MAX);
    queues->closed_slots = 0;
}

void queues_free(struct queues *queues)
{
    for (size_t i = 0; i < queues->all.count; i++) {
        free(queues->all.items[i]->commands.items);
        free(queues->all.items[i]);
    }
    free(queues->all.items);
}
