#include "decoder/report/summary.h"

#include <inttypes.h>

#include "decoder/output/location.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

enum { WIDTH = 10 };

static void write_heading(struct writer *out, const char *heading)
{
    write_styled(out, STYLE_STRONG, heading);
    write_char(out, '\n');
}

static void write_share(struct writer *out, uint64_t part, uint64_t whole)
{
    write_format(out, "%5.1f%%", whole ? 100.0 * (double)part / (double)whole : 0.0);
}

static void write_calls(struct writer *out, uint64_t calls, uint64_t errors)
{
    write_format(out, " %10" PRIu64, calls);
    write_style(out, errors ? STYLE_BAD : STYLE_PLAIN);
    /* The precision leaves 0 blank. */
    write_format(out, " %8.0" PRIu64, errors);
    write_style(out, STYLE_PLAIN);
}

static void write_duration_or_blank(struct writer *out, uint64_t ns)
{
    if (ns)
        write_duration(out, ns, WIDTH);
    else
        write_spaces(out, WIDTH);
}

static void write_row(struct writer *out, const struct function_totals *row, uint64_t all_ns)
{
    write_share(out, row->total_ns, all_ns);
    write_duration(out, row->total_ns, WIDTH);
    write_duration(out, mean_of(row->total_ns, row->calls - row->unreturned), WIDTH);
    write_duration(out, row->longest_ns, WIDTH);
    write_calls(out, row->calls, row->errors);
    if (row->site)
        write_duration_or_blank(out, row->device_ns);
    write_spaces(out, 2);
    write_escaped_text(out, row->name);
    if (row->site) {
        write_text(out, " from ");
        write_location(out, row->site);
    }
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

static void write_functions(struct writer *out, const struct totals *totals,
                            const struct function_totals *all)
{
    write_heading(out, " share     total   average   longest      calls   errors  function");
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next)
        write_row(out, row, all->total_ns);
    write_row(out, all, all->total_ns);
    if (all->errors || all->unreturned)
        write_text(out, "\nFailures:\n");
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next)
        if (row->errors || row->unreturned)
            write_failures(out, row);
    if (totals->sites)
        write_heading(out, "\n share     total   average   longest      calls   errors"
                           "    device  call site");
    for (const struct function_totals *row = totals->sites; row; row = row->hh.next)
        write_row(out, row, all->total_ns);
}

static void write_bandwidth(struct writer *out, const struct work_row *row)
{
    write_size(out, row->bytes, WIDTH);
    /* Cut and not rounded, like every other quantity. */
    uint64_t hundredths = work_bytes_per_second(row) / 10000000;
    write_format(out, " %6" PRIu64 ".%02" PRIu64, hundredths / 100, hundredths % 100);
}

static void write_device_time(struct writer *out, const struct work_row *row)
{
    write_duration_or_blank(out, row->device_ns);
}

static void write_work(struct writer *out, const struct work_row *table, const char *last_columns,
                       void (*write_more)(struct writer *, const struct work_row *))
{
    if (!table)
        return;
    write_styled(out, STYLE_STRONG, "\n     total   average    median       p99   longest");
    write_heading(out, last_columns);
    for (const struct work_row *row = table; row; row = row->hh.next) {
        const struct durations *durations = &row->durations;
        const uint64_t times[] = {durations->total_ns,
                                  mean_of(durations->total_ns, durations->count), row->median_ns,
                                  row->p99_ns, durations->longest_ns};
        for (size_t i = 0; i < COUNT_OF(times); i++) {
            if (durations->count)
                write_duration(out, times[i], WIDTH);
            else
                write_format(out, "%*s", WIDTH, "-");
        }
        write_format(out, " %10" PRIu64, row->count);
        if (write_more)
            write_more(out, row);
        write_spaces(out, 2);
        write_escaped_text(out, row->name);
        if (durations->count < row->count)
            write_format(out, " (%" PRIu64 " without times)", row->count - durations->count);
        write_char(out, '\n');
    }
}

static void write_process(struct writer *out, const struct process_totals *process)
{
    if (process->rank) {
        write_text(out, "rank ");
        write_escaped_text(out, process->rank);
        write_text(out, ", ");
    }
    write_format(out, "process %" PRIu32, process->pid);
}

static void write_device(struct writer *out, const struct device_totals *device)
{
    write_duration(out, device->busy_ns, WIDTH);
    write_duration(out, device->idle_ns, WIDTH);
    write_spaces(out, WIDTH - strlen("100.0%"));
    write_share(out, device->busy_ns, device->busy_ns + device->idle_ns);
    write_format(out, " %10" PRIu64 "  ", device->commands);
    if (device->handle.number)
        write_handle(out, device->handle);
    else
        write_text(out, "(unknown)");
    if (device->name) {
        write_char(out, ' ');
        write_quoted(out, device->name, strlen(device->name));
    }
}

static void write_devices(struct writer *out, const struct totals *totals)
{
    bool has_heading = false;
    for (size_t i = 0; i < totals->processes.count; i++) {
        const struct process_totals *process = &totals->processes.items[i];
        for (size_t j = 0; j < process->devices.count; j++) {
            if (!has_heading)
                write_heading(out, "\n      busy      idle    in use   commands  device");
            has_heading = true;
            write_device(out, &process->devices.items[j]);
            if (totals->traces > 1) {
                write_text(out, " in ");
                write_process(out, process);
            }
            write_char(out, '\n');
        }
    }
}

static void write_ranks(struct writer *out, const struct totals *totals)
{
    write_heading(out, "\n  in calls  building   blocked   kernels      busy    memory"
                       "      calls   errors  process");
    for (size_t i = 0; i < totals->processes.count; i++) {
        const struct process_sums *sums = &totals->processes.items[i].sums;
        write_duration(out, sums->total_ns, WIDTH);
        write_duration_or_blank(out, sums->build_ns);
        write_duration_or_blank(out, sums->blocked_ns);
        write_duration_or_blank(out, sums->kernel_ns);
        write_duration_or_blank(out, sums->busy_ns);
        write_size(out, sums->peak_bytes, WIDTH);
        write_calls(out, sums->calls, sums->errors);
        write_spaces(out, 2);
        write_process(out, &totals->processes.items[i]);
        write_char(out, '\n');
    }
}

static void write_sums(struct writer *out, const struct totals *totals)
{
    struct process_sums sums = totals_sums(totals);
    if (!sums.build_ns && !sums.blocked_ns && !sums.peak_bytes)
        return;
    write_char(out, '\n');
    write_duration(out, sums.build_ns, WIDTH);
    write_text(out, "  building programs\n");
    write_duration(out, sums.blocked_ns, WIDTH);
    write_text(out, "  blocked, waiting for commands\n");
    write_size(out, sums.peak_bytes, WIDTH);
    write_format(out, "  device memory at its peak%s\n",
                 totals->traces > 1 ? ", in one process" : "");
}

static void write_caveat(struct writer *out, uint64_t commands, const char *caveat)
{
    if (commands) {
        write_char(out, '\n');
        write_count(out, commands, "command");
        write_format(out, " %s.\n", caveat);
    }
}

static void write_caveats(struct writer *out, const struct totals *totals)
{
    const struct work_totals *work = &totals->work;
    write_caveat(out, work->outcomes[COMMAND_FAILED], "failed on the device");
    write_caveat(out, work->outcomes[COMMAND_UNTIMED],
                 "went untimed: the driver gave no times, or too many were pending");
    write_caveat(out, work->outcomes[COMMAND_UNCOLLECTED],
                 totals->is_incomplete ? "had not been seen to finish before a gap or the end"
                                       : "had not been seen to finish when recording ended");
    write_caveat(out, work->squeezed,
                 "took longer by the device's clock than the host's clock allows");
    if (totals->by_id[FN_clEnqueueNDRangeKernel] && !work->kernels)
        write_text(out, "\nFor the kernels' own times, record with --device-timing.\n");
    if (totals->traces > 1)
        write_format(out, "\n%" PRIu64 " traces are merged.\n", totals->traces);
    if (totals->is_incomplete)
        write_text(out,
                   "\nRecords are missing, so these counts are too low: see 'cltrace info'.\n");
}

void write_summary(struct writer *out, struct totals *totals)
{
    struct function_totals all = totals_finish(totals);
    write_functions(out, totals, &all);
    write_work(out, totals->work.kernels, "   launches  kernel", NULL);
    write_work(out, totals->work.transfers, "   commands     bytes      GB/s  transfer",
               write_bandwidth);
    write_work(out, totals->work.others, "   commands  other command", NULL);
    write_work(out, totals->work.regions, "      times    device  region", write_device_time);
    write_devices(out, totals);
    if (totals->by_rank)
        write_ranks(out, totals);
    write_sums(out, totals);
    write_caveats(out, totals);
}
