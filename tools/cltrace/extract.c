#include "decoder/extract/extract.h"

#include "decoder/support/folder.h"
#include "tools/cltrace/command.h"

enum { OUTPUT };

static const struct command_option options[] = {
    [OUTPUT] = {"output", 'o', "DIR", "the folder to write to; it is made if need be"},
};

static int run_extract(const struct invocation *invocation)
{
    const char *folder = option_value(invocation, OUTPUT);
    if (!folder || !*folder)
        return usage_error(invocation->command, "name a folder with -o");
    struct trace *trace = trace_open(invocation->operands[0], 0);
    if (!trace)
        return STATUS_TROUBLE;
    bool done = folder_create(folder) && extract_programs(trace, folder, invocation->out);
    trace_close(trace);
    return done ? 0 : STATUS_TROUBLE;
}

const struct command extract_command = {
    .name = "extract",
    .operands = "TRACE -o DIR",
    .summary = "Save program sources, IL, binaries, build options and logs as files",
    .details = "No file is ever overwritten.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_extract,
};
