#include "decoder/report/summary.h"

#include "tools/cltrace/trace_list.h"

enum { JSON };

static const struct command_option options[] = {[JSON] = JSON_OPTION};

static int run_summary(const struct invocation *invocation)
{
    trace_list paths;
    if (!trace_list_expand(&paths, invocation))
        return STATUS_TROUBLE;
    struct totals totals = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct trace *trace = trace_open(paths.items[i], 0);
        if (trace) {
            totals_add_trace(&totals, trace);
            trace_close(trace);
        }
    }
    bool read_all = totals.traces == paths.count;
    totals.is_incomplete |= !read_all;
    if (totals.traces)
        (option_given(invocation, JSON) ? write_summary_json : write_summary)(invocation->out,
                                                                              &totals);
    totals_free(&totals);
    trace_list_free(&paths);
    return read_all ? 0 : STATUS_TROUBLE;
}

const struct command summary_command = {
    .name = "summary",
    .operands = "TRACE...",
    .summary = "Count calls, errors and time by function",
    .details = "Several traces are merged. A directory stands for its *.cltrace files.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_summary,
};
