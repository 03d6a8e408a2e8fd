#include "cltrace/macros.h"
#include "decoder/page/page.h"
#include "tools/cltrace/output_file.h"
#include "tools/cltrace/trace_list.h"

enum { OUTPUT, AGAINST, LIMIT };

static const struct command_option options[] = {
    [OUTPUT] = {"output", 'o', "FILE", "the HTML file to write"},
    [AGAINST] = {"against", 0, "TRACE", "show this run beside the other, where they first diverge"},
    [LIMIT] = {"limit", 0, "N",
               "list about N calls and aggregate the rest (at most, and by default, 1200000)"},
};

static bool produce(struct writer *out, const void *request)
{
    return write_page(out, request);
}

static int run_report(const struct invocation *invocation)
{
    const char *output = option_value(invocation, OUTPUT);
    const char *limit = option_value(invocation, LIMIT);
    struct page_request request = {.against = option_value(invocation, AGAINST),
                                   .limit = PAGE_MOST_CALLS};
    if (!output)
        return usage_error(invocation->command, "expected -o FILE.html");
    if (limit && (!parse_count(limit, &request.limit) || request.limit > PAGE_MOST_CALLS))
        return usage_error(invocation->command, "--limit needs a number from 1 to %d, not '%s'",
                           PAGE_MOST_CALLS, limit);
    trace_list paths;
    if (!trace_list_expand(&paths, invocation))
        return STATUS_TROUBLE;
    request.paths = paths.items;
    request.path_count = paths.count;
    int status =
        request.against && paths.count > 1
            ? usage_error(invocation->command, "--against compares one trace, not %zu", paths.count)
            : write_output_file(output, produce, &request);
    trace_list_free(&paths);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "TRACE... -o FILE.html",
    .summary = "Write one page with the findings, a timeline, the tables and the calls",
    .details = "The page needs no network and no other file. It holds kernel sources, paths and\n"
               "the host's name. A directory stands for its *.cltrace files.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_report,
};
