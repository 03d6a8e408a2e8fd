#include "cltrace/macros.h"
#include "decoder/timeline/trace_events.h"
#include "tools/cltrace/output_file.h"
#include "tools/cltrace/trace_list.h"

enum { OUTPUT };

static const struct command_option options[] = {
    [OUTPUT] = {"output", 'o', "FILE", "the JSON file to write"},
};

static bool produce(struct writer *out, const void *state)
{
    const trace_list *paths = state;
    return write_trace_events(out, paths->items, paths->count);
}

static int run_timeline(const struct invocation *invocation)
{
    const char *output = option_value(invocation, OUTPUT);
    if (!output)
        return usage_error(invocation->command, "expected -o FILE.json");
    trace_list paths;
    if (!trace_list_expand(&paths, invocation))
        return STATUS_TROUBLE;
    int status = write_output_file(output, produce, &paths);
    trace_list_free(&paths);
    return status;
}

const struct command timeline_command = {
    .name = "timeline",
    .operands = "TRACE... -o FILE.json",
    .summary = "Write a timeline for Perfetto, as Trace Event JSON",
    .details = "Several traces are put on one clock. A directory stands for its *.cltrace files.\n"
               "Queues have tracks if the program was run with --device-timing.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_timeline,
};
