#include <stdlib.h>

#include "decoder/output/units.h"
#include "decoder/replay/minimize.h"
#include "decoder/replay/reproducer.h"
#include "tools/cltrace/seconds.h"

enum { OUTPUT, MINIMIZE, TIME_LIMIT };
enum { DEFAULT_LIMIT_MS = 300 * 1000 };

static const struct command_option options[] = {
    [OUTPUT] = {"output", 'o', "DIR", "the folder to write; required"},
    [MINIMIZE] = {"minimize", 0, NULL, "keep only the calls that the failure needs"},
    [TIME_LIMIT] = {"time-limit", 0, "SECONDS", "stop minimizing after this long (default 300)"},
};

static void write_result(struct writer *out, size_t calls, const char *folder)
{
    write_text(out, "Wrote ");
    write_count(out, calls, "call");
    write_text(out, " to ");
    write_escaped_text(out, folder);
    write_text(out, "/repro.c. Run make in that folder, then ./repro.\n");
}

static int run_repro(const struct invocation *invocation)
{
    const char *folder = option_value(invocation, OUTPUT);
    bool minimizes = option_given(invocation, MINIMIZE);
    uint64_t limit_ms = DEFAULT_LIMIT_MS;
    if (!folder || !folder[0])
        return usage_error(invocation->command, "name the folder to write with -o DIR");
    if (option_given(invocation, TIME_LIMIT) && !minimizes)
        return usage_error(invocation->command, "--time-limit needs --minimize");
    struct plan plan;
    if (!option_seconds(invocation, TIME_LIMIT, &limit_ms) || !reproducer_may_use(folder) ||
        !plan_read(&plan, invocation->operands[0]))
        return STATUS_TROUBLE;
    write_limitations(invocation->out, &plan, "Note: ");
    writer_flush(invocation->out);
    step_list smallest = {0};
    const step_list *steps = minimizes ? &smallest : &plan.order;
    bool is_written = (!minimizes || minimize(&plan, (double)limit_ms / 1e3, &smallest)) &&
                      reproducer_write(&plan, steps, folder);
    if (is_written)
        write_result(invocation->out, plan_count(&plan, steps, STEP_CALL), folder);
    free(smallest.items);
    plan_free(&plan);
    return is_written ? 0 : STATUS_TROUBLE;
}

const struct command repro_command = {
    .name = "repro",
    .operands = "TRACE -o DIR",
    .summary = "Write a trace as a standalone C program",
    .details = "The program, and --minimize, run the code in the trace: use only traces that you\n"
               "trust.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_repro,
};
