#include "decoder/model/pending_commands.h"

#include <utlist.h>

#include "decoder/model/constants.h"
#include "decoder/model/device_clock.h"
#include "decoder/support/map.h"

/* Above the shim's own limit, so only commands whose times fell into a gap are pushed out. */
enum { MAX_PENDING = 300000, MAX_DEVICES = 256 };

struct pending_command {
    struct device_command command;
    uint64_t number;
    uint64_t returned_ns;
    uint32_t event; /* the handle's number, if the program took one */
    bool is_unseen; /* so it is in its queue's list */
    struct command_queue *queue;
    struct pending_command *prev, *next;
    UT_hash_handle hh, event_hh;
};

struct command_queue {
    uint64_t address;
    struct handle device;
    bool is_in_order;               /* false if that is not known */
    struct pending_command *unseen; /* in the order in which their calls returned */
    UT_hash_handle hh;
};

struct clocked_device {
    uint32_t number;
    struct device_clock clock;
    UT_hash_handle hh;
};

static struct command_queue *queue_at(struct pending_commands *pending, uint64_t address)
{
    return MAP_GET(pending->queues, address, address);
}

static struct device_clock *clock_of(struct pending_commands *pending, struct handle handle)
{
    /* Sub-devices can be made without end. Sharing a clock costs only precision. */
    uint32_t number = handle.number % MAX_DEVICES;
    struct clocked_device *device = MAP_GET(pending->devices, number, number);
    return &device->clock;
}

static struct pending_command *numbered(const struct pending_commands *pending, uint64_t number)
{
    struct pending_command *found;
    HASH_FIND(hh, pending->by_number, &number, sizeof number, found);
    return found;
}

static void see(struct pending_command *entry, uint64_t time_ns)
{
    if (entry->is_unseen)
        DL_DELETE(entry->queue->unseen, entry);
    entry->is_unseen = false;
    if (!entry->command.seen_ns)
        entry->command.seen_ns = time_ns;
}

static void see_those_enqueued_by(struct command_queue *queue, uint64_t by_ns, uint64_t time_ns)
{
    while (queue->unseen && queue->unseen->returned_ns <= by_ns)
        see(queue->unseen, time_ns);
}

static void see_with_forerunners(struct pending_command *entry, uint64_t time_ns)
{
    if (entry->queue->is_in_order)
        see_those_enqueued_by(entry->queue, entry->command.enqueue_ns, time_ns);
    see(entry, time_ns);
}

static void see_event(struct pending_commands *pending, struct handle event, uint64_t time_ns)
{
    struct pending_command *entry;
    HASH_FIND(event_hh, pending->by_event, &event.number, sizeof event.number, entry);
    if (entry && event.kind == KIND_event)
        see_with_forerunners(entry, time_ns);
}

static void tell(struct pending_commands *pending, struct pending_command *entry)
{
    const struct activity_listener *listener = pending->listener;
    if (entry->command.outcome == COMMAND_TIMED)
        device_clock_add(clock_of(pending, entry->command.device), &entry->command, listener);
    else
        listener->command(listener->state, &entry->command);
    see(entry, 0);
    if (entry->event)
        HASH_DELETE(event_hh, pending->by_event, entry);
    HASH_DEL(pending->by_number, entry);
    free(entry);
}

void pending_add(struct pending_commands *pending, const struct note *note,
                 const struct device_command *command)
{
    const struct field *queue = &note->fields[FIELD_command_queue];
    struct pending_command *entry = allocate(1, sizeof *entry);
    entry->number = note->fields[FIELD_command_command].number;
    entry->queue = queue_at(pending, queue->number);
    entry->command = *command;
    entry->command.queue = queue->handle;
    entry->command.device = entry->queue->device;
    entry->command.outcome = COMMAND_UNCOLLECTED;
    struct pending_command *namesake = numbered(pending, entry->number);
    if (namesake)
        tell(pending, namesake);
    HASH_ADD(hh, pending->by_number, number, sizeof entry->number, entry);
    if (HASH_COUNT(pending->by_number) > MAX_PENDING)
        tell(pending, pending->by_number);
}

void pending_enqueued(struct pending_commands *pending, uint64_t number, const struct event *event)
{
    const struct call *call = event->call;
    struct pending_command *entry = numbered(pending, number);
    if (!entry || entry->command.call != call->index)
        return;
    const struct roles *roles = roles_of(pending->roles, call);
    unsigned outputs = roles->created_out;
    if (outputs)
        entry->event = arg_handle_at(&call->args[take_position(&outputs)], 0).number;
    if (entry->event)
        HASH_ADD(event_hh, pending->by_event, event, sizeof entry->event, entry);
    entry->returned_ns = event->time_ns;
    entry->is_unseen = true;
    DL_APPEND(entry->queue->unseen, entry);
    if (call_blocks(call, roles))
        see_with_forerunners(entry, event->time_ns);
}

static void take_times(struct device_command *command, const struct field *fields)
{
    struct command_times *raw = &command->raw;
    raw->queued = fields[FIELD_command_times_queued].number;
    raw->submit = raw->queued + fields[FIELD_command_times_to_submit].number;
    raw->start = raw->submit + fields[FIELD_command_times_to_start].number;
    raw->end = raw->start + fields[FIELD_command_times_to_end].number;
    bool has_times = raw->start >= EARLIEST_REAL_START_NS && raw->end >= raw->start;
    command->outcome = has_times ? COMMAND_TIMED : COMMAND_UNTIMED;
    command->duration_ns = has_times ? raw->end - raw->start : 0;
    if (command->seen_ns < command->enqueue_ns)
        command->seen_ns = command->enqueue_ns;
}

void pending_conclude(struct pending_commands *pending, const struct event *event)
{
    const struct field *fields = event->note->fields;
    struct pending_command *entry = numbered(pending, fields[FIELD_command_times_command].number);
    if (!entry)
        return;
    see(entry, event->time_ns);
    if (event->note->kind == NOTE_command_times) {
        take_times(&entry->command, fields);
    } else {
        bool has_failed = fields[FIELD_command_untimed_failed].number;
        entry->command.outcome = has_failed ? COMMAND_FAILED : COMMAND_UNTIMED;
        entry->command.status = (int32_t)fields[FIELD_command_untimed_status].number;
    }
    tell(pending, entry);
}

static void add_queue(struct pending_commands *pending, const struct call *call)
{
    enum { PROPERTIES = ARG_clCreateCommandQueue_properties };
    uint64_t bits = call->function->id == FN_clCreateCommandQueue ? call->args[PROPERTIES].word : 0;
    for (size_t i = 0; i < call_element_count(call, PROPERTIES); i += 2) {
        if (call_element(call, PROPERTIES, i) == QUEUE_PROPERTIES)
            bits = call_element(call, PROPERTIES, i + 1);
    }
    struct command_queue *queue = queue_at(pending, call->result.word);
    queue->device = call->args[ARG_clCreateCommandQueue_device].handle;
    queue->is_in_order = !(bits & QUEUE_OUT_OF_ORDER);
    /* What an earlier queue at this address left behind is not for this one's waits to see. */
    see_those_enqueued_by(queue, UINT64_MAX, 0);
}

static bool reports_completion(const struct call *call)
{
    const struct arg *answer = &call->args[ARG_clGetEventInfo_param_value];
    return call->args[ARG_clGetEventInfo_param_name].word == EVENT_COMMAND_EXECUTION_STATUS &&
           answer->state == CONTENT_PRESENT && answer->size == sizeof(int32_t) &&
           memcmp(answer->bytes, &(int32_t){0}, sizeof(int32_t)) == 0;
}

void pending_observe_call(struct pending_commands *pending, const struct event *event)
{
    const struct call *call = event->call;
    const struct arg *list = &call->args[ARG_clWaitForEvents_event_list];
    switch (call->function->id) {
    case FN_clCreateCommandQueue:
    case FN_clCreateCommandQueueWithProperties:
    case FN_clCreateCommandQueueWithPropertiesKHR:
        add_queue(pending, call);
        break;
    case FN_clSetCommandQueueProperty:
        if (call->args[ARG_clSetCommandQueueProperty_properties].word & QUEUE_OUT_OF_ORDER)
            queue_at(pending, call->args[0].word)->is_in_order = false;
        break;
    case FN_clFinish:
        see_those_enqueued_by(queue_at(pending, call->args[0].word), call->start_ns,
                              event->time_ns);
        break;
    case FN_clWaitForEvents:
        for (size_t i = 0; i < list->handle_count; i++)
            see_event(pending, list->handles[i].handle, event->time_ns);
        break;
    case FN_clGetEventInfo:
        if (reports_completion(call))
            see_event(pending, call->args[0].handle, event->time_ns);
        break;
    case FN_event_notify:
        if (call->args[ARG_event_notify_event_command_status].word == 0)
            see_event(pending, call->args[0].handle, event->time_ns);
        break;
    default:
        break;
    }
}

void pending_finish(struct pending_commands *pending)
{
    for (struct clocked_device *device = pending->devices; device; device = device->hh.next)
        device_clock_finish(&device->clock, pending->listener);
    for (struct pending_command *entry = pending->by_number; entry; entry = entry->hh.next)
        pending->listener->command(pending->listener->state, &entry->command);
    HASH_CLEAR(event_hh, pending->by_event);
    MAP_FREE(pending->by_number);
    MAP_FREE(pending->devices);
    MAP_FREE(pending->queues);
}
