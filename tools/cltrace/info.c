#include "decoder/report/info.h"

#include "tools/cltrace/command.h"

enum { JSON };

static const struct command_option options[] = {[JSON] = JSON_OPTION};

static int run_info(const struct invocation *invocation)
{
    struct trace *trace = trace_open(invocation->operands[0], 0);
    if (!trace)
        return STATUS_TROUBLE;
    struct overview overview;
    overview_read(&overview, trace);
    (option_given(invocation, JSON) ? write_info_json : write_info)(invocation->out, &overview);
    overview_free(&overview);
    trace_close(trace);
    return 0;
}

const struct command info_command = {
    .name = "info",
    .operands = "TRACE",
    .summary = "Describe the program, its system and drivers, and how it ended",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_info,
};
