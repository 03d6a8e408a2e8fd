#include <inttypes.h>

#include "decoder/diff/report.h"
#include "tools/cltrace/command.h"

enum { OPTION_JSON, OPTION_LIMIT };
enum { TEXT_LIMIT = 20, JSON_LIMIT = 1000 };

static const struct command_option options[] = {
    [OPTION_JSON] = JSON_OPTION,
    [OPTION_LIMIT] = {"limit", 0, "N", "show at most N differences (20; with --json, 1000)"},
};

static void warn_of_gaps(const struct diff *diff)
{
    for (unsigned side = 0; side < 2; side++)
        if (diff->sides[side].gap_start != NONE)
            complain("%s has a gap, so %" PRIu64 " of the calls in %s were not compared",
                     trace_path(diff->sides[side].trace), diff->uncompared[!side],
                     trace_path(diff->sides[!side].trace));
}

static int run_diff(const struct invocation *invocation)
{
    bool as_json = option_given(invocation, OPTION_JSON);
    size_t limit = as_json ? JSON_LIMIT : TEXT_LIMIT;
    const char *given_limit = option_value(invocation, OPTION_LIMIT);
    if (given_limit && !parse_count(given_limit, &limit))
        return usage_error(invocation->command, "--limit needs a number above 0, not '%s'",
                           given_limit);
    struct diff *diff = diff_traces(invocation->operands[0], invocation->operands[1], limit);
    if (!diff)
        return STATUS_TROUBLE;
    warn_of_gaps(diff);
    if (as_json)
        write_diff_json(invocation->out, diff);
    else
        write_diff(invocation->out, diff);
    int status = diff_is_empty(diff) ? 0 : 1;
    diff_free(diff);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "Show what differs in meaning between two traces, first divergence first",
    .details = "Addresses, times and the interleaving of threads are ignored.\n"
               "Exit status: 0 the same, 1 different, 2 trouble.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 2,
    .max_operands = 2,
    .run = run_diff,
};
