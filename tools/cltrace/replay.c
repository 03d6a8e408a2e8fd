#include "decoder/replay/trial.h"
#include "tools/cltrace/seconds.h"

enum { PLATFORM, TIMEOUT };
enum { STATUS_ANOTHER_OUTCOME = 1 };

static const struct command_option options[] = {
    [PLATFORM] = {"platform", 0, "NAME", "use the platform with this in its name or vendor"},
    [TIMEOUT] = {"timeout", 0, "SECONDS", "count a call as hung after this long"},
};

static int run_replay(const struct invocation *invocation)
{
    uint64_t timeout_ms = 0;
    if (!option_seconds(invocation, TIMEOUT, &timeout_ms))
        return STATUS_TROUBLE;
    struct trial_options trial = {.platform = option_value(invocation, PLATFORM),
                                  .step_seconds = (double)timeout_ms / 1e3};
    struct plan plan;
    if (!plan_read(&plan, invocation->operands[0]))
        return STATUS_TROUBLE;
    write_limitations(invocation->out, &plan, "Note: ");
    writer_flush(invocation->out);
    struct outcome outcome = trial_run(&plan, &plan.order, &trial);
    int status = outcome_is_as_recorded(&plan, &outcome) ? 0 : STATUS_ANOTHER_OUTCOME;
    if (outcome.trouble[0]) {
        complain("%s: %s", invocation->operands[0], outcome.trouble);
        status = STATUS_TROUBLE;
    } else {
        write_replay_outcome(invocation->out, &plan, &outcome);
    }
    plan_free(&plan);
    return status;
}

const struct command replay_command = {
    .name = "replay",
    .operands = "TRACE",
    .summary = "Run a trace's calls again, and say what differs",
    .details = "Record with --capture to replay with the program's data, and to compare results.\n"
               "Replay runs the code in the trace: use only traces that you trust.\n"
               "Exit status: 0 for the same outcome, 1 for another, 2 on trouble.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_replay,
};
