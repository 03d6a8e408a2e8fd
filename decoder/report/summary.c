#include "decoder/report/summary.h"

#include <inttypes.h>

#include "decoder/output/json.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

enum { TIME_WIDTH = 10 };

static void write_row(struct writer *out, const struct function_totals *row, uint64_t all_ns)
{
    uint64_t returned = row->calls - row->unreturned;
    write_format(out, "%5.1f%%", all_ns ? 100.0 * (double)row->total_ns / (double)all_ns : 0.0);
    write_duration(out, row->total_ns, TIME_WIDTH);
    write_duration(out, returned ? row->total_ns / returned : 0, TIME_WIDTH);
    write_duration(out, row->longest_ns, TIME_WIDTH);
    write_format(out, " %10" PRIu64, row->calls);
    write_style(out, row->errors ? STYLE_BAD : STYLE_PLAIN);
    /* The precision leaves 0 blank. */
    write_format(out, " %8.0" PRIu64 "  ", row->errors);
    write_style(out, STYLE_PLAIN);
    write_escaped_text(out, row->name);
    write_char(out, '\n');
}

static void write_failures(struct writer *out, const struct function_totals *row)
{
    write_text(out, "  ");
    write_escaped_text(out, row->name);
    const char *separator = ": ";
    uint64_t others = row->errors;
    for (const struct status_count *count = row->statuses;
         count < row->statuses + COUNT_OF(row->statuses) && count->calls; count++) {
        write_format(out, "%s%" PRIu64 " ", separator, count->calls);
        write_status(out, count->status);
        others -= count->calls;
        separator = ", ";
    }
    if (others)
        write_format(out, ", %" PRIu64 " with other errors", others);
    if (row->unreturned)
        write_format(out, "%s%" PRIu64 " without a return", separator, row->unreturned);
    write_char(out, '\n');
}

void write_summary(struct writer *out, struct totals *totals)
{
    struct function_totals all = totals_finish(totals);
    write_styled(out, STYLE_STRONG,
                 " share     total   average   longest      calls   errors  function");
    write_char(out, '\n');
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next)
        write_row(out, row, all.total_ns);
    write_row(out, &all, all.total_ns);
    if (all.errors || all.unreturned)
        write_text(out, "\nFailures:\n");
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next)
        if (row->errors || row->unreturned)
            write_failures(out, row);
    if (totals->traces > 1)
        write_format(out, "\n%" PRIu64 " traces are merged.\n", totals->traces);
    if (totals->is_incomplete)
        write_text(out,
                   "\nRecords are missing, so these counts are too low: see 'cltrace info'.\n");
}

static void json_counts(struct json *json, const struct function_totals *row)
{
    json_unsigned(json, "calls", row->calls);
    json_unsigned(json, "errors", row->errors);
    json_unsigned(json, "total_ns", row->total_ns);
    json_unsigned(json, "longest_ns", row->longest_ns);
    json_unsigned(json, "unreturned", row->unreturned);
}

void write_summary_json(struct writer *out, struct totals *totals)
{
    struct function_totals all = totals_finish(totals);
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_counts(json, &all);
    json_unsigned(json, "traces", totals->traces);
    json_bool(json, "complete", !totals->is_incomplete);
    json_begin_array(json, "functions");
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next) {
        json_begin_object(json, NULL);
        json_text(json, "function", row->name);
        json_counts(json, row);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "kernels");
    json_end_array(json);
    json_end_object(json);
    json_close(json);
}
