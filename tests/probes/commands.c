/* commands TRACE: the model's timed commands, one JSON object a line. */
#include "decoder/model/activity.h"
#include "decoder/output/json.h"

static void json_sizes(struct json *json, const char *key, const uint64_t *sizes, unsigned count)
{
    json_begin_array(json, key);
    for (unsigned i = 0; i < count; i++)
        json_unsigned(json, NULL, sizes[i]);
    json_end_array(json);
}

static void list_command(void *json, const struct device_command *command)
{
    if (command->outcome != COMMAND_TIMED)
        return;
    json_begin_object(json, NULL);
    json_text(json, "type", "command");
    json_unsigned(json, "call", command->call);
    json_unsigned(json, "device", command->device.number);
    json_text(json, "kernel", command->kernel);
    json_sizes(json, "global", command->global, command->dimensions);
    json_sizes(json, "local", command->local, command->dimensions);
    json_unsigned(json, "queued", command->host.queued);
    json_unsigned(json, "start", command->host.start);
    json_unsigned(json, "end", command->host.end);
    json_unsigned(json, "duration", command->duration_ns);
    json_bool(json, "squeezed", command->is_squeezed);
    json_end_object(json);
}

int main(int argc, char **argv)
{
    struct trace *trace = argc == 2 ? trace_open(argv[1], 0) : NULL;
    if (!trace)
        return 2;
    struct writer *out = writer_open(stdout);
    struct json *json = json_open(out);
    struct activity *activity =
        activity_open((struct activity_listener){.state = json, .command = list_command});
    for (struct event event; trace_next(trace, &event);)
        activity_observe(activity, &event);
    activity_close(activity);
    trace_close(trace);
    json_close(json);
    return writer_close(out) ? 2 : 0;
}
