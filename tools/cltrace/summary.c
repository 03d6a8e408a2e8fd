#include "decoder/report/summary.h"

#include "cltrace/settings.h"
#include "tools/cltrace/trace_list.h"

enum { SORT, BY, JSON };

#define ORDERS "total, count, errors, mean, median, p99, max or name"

static const struct command_option options[] = {
    [SORT] = {"sort", 0, "KEY", "order rows by " ORDERS},
    [BY] = {"by", 0, "site|rank", "add a table by call site, or by rank and process"},
    [JSON] = JSON_OPTION,
};

static bool take_order(struct totals *totals, const char *word)
{
    /* Some are there because they head a column. */
    static const struct {
        const char *word;
        enum totals_order order;
    } orders[] = {{"total", BY_TOTAL},    {"count", BY_COUNT},   {"calls", BY_COUNT},
                  {"launches", BY_COUNT}, {"errors", BY_ERRORS}, {"mean", BY_MEAN},
                  {"average", BY_MEAN},   {"median", BY_MEDIAN}, {"p99", BY_P99},
                  {"max", BY_MAX},        {"longest", BY_MAX},   {"name", BY_NAME}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (setting_is(word, orders[i].word)) {
            totals->order = orders[i].order;
            return true;
        }
    }
    return false;
}

/* Returns 0, or the exit status. */
static int take_options(struct totals *totals, const struct invocation *invocation)
{
    for (size_t i = 0; i < invocation->given.count; i++) {
        size_t position = invocation->given.items[i].position;
        const char *word = invocation->given.items[i].value;
        if (position == SORT && !take_order(totals, word))
            return usage_error(invocation->command, "--sort takes " ORDERS ", not '%s'", word);
        if (position != BY)
            continue;
        if (setting_is(word, "site"))
            totals->by_site = true;
        else if (setting_is(word, "rank"))
            totals->by_rank = true;
        else
            return usage_error(invocation->command, "--by takes site or rank, not '%s'", word);
    }
    return 0;
}

static int run_summary(const struct invocation *invocation)
{
    struct totals totals = {0};
    int status = take_options(&totals, invocation);
    if (status)
        return status;
    trace_list paths;
    if (!trace_list_expand(&paths, invocation))
        return STATUS_TROUBLE;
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
    .summary = "Show where the time went: by function, kernel and transfer",
    .details = "Several traces are merged. A directory stands for its *.cltrace files.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_summary,
};
