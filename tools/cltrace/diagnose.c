#include "decoder/diagnose/diagnose.h"

#include <stdlib.h>

#include "decoder/diagnose/finding_output.h"
#include "tools/cltrace/trace_list.h"

enum { JSON };

static const struct command_option options[] = {[JSON] = JSON_OPTION};

static int run_diagnose(const struct invocation *invocation)
{
    trace_list paths;
    if (!trace_list_expand(&paths, invocation))
        return STATUS_TROUBLE;
    if (paths.count == 1)
        trace_list_add_forks(&paths);
    struct findings findings = {0};
    char *ending = NULL;
    size_t read = 0;
    for (size_t i = 0; i < paths.count; i++) {
        struct trace *trace = trace_open(paths.items[i], 0);
        if (trace) {
            free(ending);
            ending = diagnose_trace(trace, &findings);
            trace_close(trace);
            read++;
        }
    }
    bool has_error = findings_have_error(&findings);
    if (read && option_given(invocation, JSON)) {
        write_findings_json(invocation->out, &findings);
    } else if (read) {
        write_findings(invocation->out, &findings, paths.count > 1);
        /* A program can die with no fault of OpenCL's. */
        if (paths.count == 1 && !has_error)
            write_format(invocation->out, "How the run ended: %s.\n", ending);
    }
    int status = read < paths.count ? STATUS_TROUBLE : has_error;
    free(ending);
    findings_free(&findings);
    trace_list_free(&paths);
    return status;
}

const struct command diagnose_command = {
    .name = "diagnose",
    .operands = "TRACE...",
    .summary = "Say what went wrong: the cause, the evidence and the fix",
    .details = "The likeliest root cause comes first. A directory stands for its *.cltrace files,\n"
               "and a single trace brings in those of the processes that it forked.\n"
               "The exit status is 1 if a finding is an error, 0 if none is, and 2 on trouble.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_diagnose,
};
