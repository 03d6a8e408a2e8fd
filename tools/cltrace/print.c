#include "decoder/report/print.h"

#include <stdlib.h>
#include <unistd.h>

#include "tools/cltrace/command.h"

enum { FOLLOW_PAUSE_US = 100000 };

enum { ONLY, FAILED, THREAD, OBJECT, RANGE, SITES, TIMES, WHOLE, NOTES, FOLLOW, JSON };

static const struct command_option options[] = {
    [ONLY] = {"only", 'e', "LIST", "only these functions: names, globs and %groups; ! excludes"},
    [FAILED] = {"failed", 'Z', NULL, "only calls that failed or never returned"},
    [THREAD] = {"thread", 0, "LIST", "only these threads, such as 1,3"},
    [OBJECT] = {"object", 0, "LIST", "only calls that take or give these, such as mem#2"},
    [RANGE] = {"range", 0, "RANGE", "only these calls: 7, 7-20, 7- or -20"},
    [SITES] = {"sites", 'k', NULL, "show where each call was made, and recorded backtraces"},
    [TIMES] = {"times", 't', NULL, "show when each call began, in seconds"},
    [WHOLE] = {"whole", 'v', NULL, "cut no string, list or backtrace"},
    [NOTES] = {"notes", 0, NULL, "show every note: modules, library loads, threads, handlers"},
    [FOLLOW] = {"follow", 'f', NULL, "go on printing until the program ends"},
    [JSON] = JSON_OPTION,
};

static char *add_to_filter(struct filter *filter, struct given_option given)
{
    switch (given.position) {
    case ONLY:
        return filter_add_functions(filter, given.value);
    case THREAD:
        return filter_add_threads(filter, given.value);
    case OBJECT:
        return filter_add_objects(filter, given.value);
    case RANGE:
        return filter_set_range(filter, given.value);
    case FAILED:
        filter_keep_failures(filter);
        return NULL;
    default:
        return NULL;
    }
}

static int read_filter(struct filter *filter, const struct invocation *invocation)
{
    for (size_t i = 0; i < invocation->given.count; i++) {
        struct given_option given = invocation->given.items[i];
        char *problem = add_to_filter(filter, given);
        if (problem) {
            int status =
                usage_error(invocation->command, "--%s: %s", options[given.position].name, problem);
            free(problem);
            return status;
        }
    }
    return 0;
}

static int print_trace(const struct invocation *invocation, const struct print_options *chosen)
{
    struct trace *trace =
        trace_open(invocation->operands[0], option_given(invocation, FOLLOW) ? TRACE_FOLLOW : 0);
    if (!trace)
        return STATUS_TROUBLE;
    struct printer *printer = printer_open(trace, chosen, invocation->out);
    while (printer_catch_up(printer))
        usleep(FOLLOW_PAUSE_US);
    printer_close(printer);
    trace_close(trace);
    return 0;
}

static int run_print(const struct invocation *invocation)
{
    struct print_options chosen = {
        .json = option_given(invocation, JSON),
        .whole = option_given(invocation, WHOLE),
        .sites = option_given(invocation, SITES),
        .times = option_given(invocation, TIMES),
        .all_notes = option_given(invocation, NOTES),
    };
    int status = read_filter(&chosen.filter, invocation);
    if (status == 0)
        status = print_trace(invocation, &chosen);
    filter_free(&chosen.filter);
    return status;
}

const struct command print_command = {
    .name = "print",
    .operands = "TRACE",
    .summary = "Show each call with its arguments and outcome",
    .details = "Lists take commas: -e 'clCreate*,%enqueue,!clEnqueueRead*'.\n"
               "Groups: %create %retain %release %query %build %enqueue %wait %callback,\n"
               "and one for each kind of object, such as %queue, %mem, %kernel and %event.\n"
               "'=>' marks what a call wrote. Faults and gaps are shown whatever the filter.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_print,
};
