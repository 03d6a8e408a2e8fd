#include "decoder/model/process_totals.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 256 };

static void count_call(struct process_sums *sums, const struct call *call,
                       const struct roles *roles)
{
    sums->calls++;
    sums->errors += call_failed(call);
    sums->total_ns += call->duration_ns;
    if (call->function->traits & BUILDS)
        sums->build_ns += call->duration_ns;
    if (call_blocks(call, roles))
        sums->blocked_ns += call->duration_ns;
}

void process_totals_observe(struct process_totals *process, role_table roles,
                            const struct trace *trace, const struct event *event)
{
    if (event->kind == EVENT_ENTER)
        return;
    installation_observe(&process->installation, trace, event);
    if (event->kind == EVENT_END && !call_is_callback(event->call))
        count_call(&process->sums, event->call, roles_of(roles, event->call));
    if (event->kind == EVENT_NOTE && event->note->kind == NOTE_process && !process->rank) {
        const struct field *rank = &event->note->fields[FIELD_process_rank];
        process->rank = rank->size ? duplicate(rank->text, rank->size) : NULL;
    }
}

/* NULL when the list is full. */
static struct device_totals *device_of(struct process_totals *process, struct handle handle)
{
    for (size_t i = 0; i < process->devices.count; i++)
        if (process->devices.items[i].handle.number == handle.number)
            return &process->devices.items[i];
    if (process->devices.count == MAX_DEVICES)
        return NULL;
    struct device_totals *added = VECTOR_PUSH(process->devices);
    *added = (struct device_totals){.handle = {KIND_device, handle.number}};
    return added;
}

void process_totals_add_command(struct process_totals *process,
                                const struct device_command *command)
{
    if (command->outcome != COMMAND_TIMED || command->kind == COMMAND_MARKER)
        return;
    if (command->kind == COMMAND_KERNEL)
        process->sums.kernel_ns += command->duration_ns;
    struct device_totals *device = device_of(process, command->device);
    if (device) {
        device->commands++;
        busy_time_add(&device->intervals, (struct interval){command->raw.start, command->raw.end});
    }
}

static char *copy_name(const described_list *devices, struct handle handle)
{
    for (size_t i = 0; i < devices->count; i++) {
        const char *name = devices->items[i].answers[ANSWER_NAME];
        if (name && devices->items[i].handle.number == handle.number)
            return duplicate(name, strlen(name));
    }
    return NULL;
}

void process_totals_conclude(struct process_totals *process, const struct trace *trace)
{
    process->pid = trace_header(trace)->pid;
    for (size_t i = 0; i < process->devices.count; i++) {
        struct device_totals *device = &process->devices.items[i];
        device->name = copy_name(&process->installation.devices, device->handle);
        device->busy_ns = busy_time_finish(&device->intervals);
        device->idle_ns =
            device->intervals.span.end - device->intervals.span.start - device->busy_ns;
        process->sums.busy_ns += device->busy_ns;
    }
    installation_free(&process->installation);
}

void process_totals_free(struct process_totals *process)
{
    for (size_t i = 0; i < process->devices.count; i++)
        free(process->devices.items[i].name);
    free(process->devices.items);
    free(process->rank);
}
