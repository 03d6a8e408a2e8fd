#include "decoder/output/location.h"
#include "decoder/output/value_text.h"
#include "decoder/report/summary.h"

static void json_counts(struct json *json, const struct function_totals *row)
{
    json_unsigned(json, "calls", row->calls);
    json_unsigned(json, "errors", row->errors);
    json_unsigned(json, "total_ns", row->total_ns);
    json_unsigned(json, "longest_ns", row->longest_ns);
    json_unsigned(json, "unreturned", row->unreturned);
}

static void json_functions(struct json *json, const char *key, const struct function_totals *row)
{
    json_begin_array(json, key);
    for (; row; row = row->hh.next) {
        json_begin_object(json, NULL);
        json_text(json, "function", row->name);
        json_counts(json, row);
        if (row->site) {
            json_location(json, "site", row->site);
            json_unsigned(json, "device_ns", row->device_ns);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_spread(struct json *json, const struct work_row *row)
{
    json_unsigned(json, "mean_ns", mean_of(row->durations.total_ns, row->durations.count));
    json_unsigned(json, "median_ns", row->median_ns);
    json_unsigned(json, "p99_ns", row->p99_ns);
    json_unsigned(json, "longest_ns", row->durations.longest_ns);
}

struct command_keys {
    const char *table, *name, *count;
    bool has_bytes;
};

static void json_commands(struct json *json, struct command_keys keys, const struct work_row *row)
{
    json_begin_array(json, keys.table);
    for (; row; row = row->hh.next) {
        json_begin_object(json, NULL);
        json_text(json, keys.name, row->name);
        json_unsigned(json, keys.count, row->count);
        json_unsigned(json, "timed", row->durations.count);
        json_unsigned(json, "failed", row->failed);
        json_unsigned(json, "device_ns", row->durations.total_ns);
        json_spread(json, row);
        if (keys.has_bytes) {
            json_unsigned(json, "bytes", row->bytes);
            json_unsigned(json, "bytes_per_second", work_bytes_per_second(row));
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_work(struct json *json, const struct work_totals *work)
{
    json_commands(json, (struct command_keys){"kernels", "kernel", "launches", false},
                  work->kernels);
    json_commands(json, (struct command_keys){"transfers", "direction", "commands", true},
                  work->transfers);
    json_commands(json, (struct command_keys){"other_commands", "function", "commands", false},
                  work->others);
    json_begin_object(json, "commands");
    json_unsigned(json, "timed", work->outcomes[COMMAND_TIMED]);
    json_unsigned(json, "failed", work->outcomes[COMMAND_FAILED]);
    json_unsigned(json, "untimed", work->outcomes[COMMAND_UNTIMED]);
    json_unsigned(json, "uncollected", work->outcomes[COMMAND_UNCOLLECTED]);
    json_unsigned(json, "squeezed", work->squeezed);
    json_end_object(json);
    json_begin_array(json, "regions");
    for (const struct work_row *row = work->regions; row; row = row->hh.next) {
        json_begin_object(json, NULL);
        json_text(json, "region", row->name);
        json_unsigned(json, "count", row->count);
        json_unsigned(json, "total_ns", row->durations.total_ns);
        json_spread(json, row);
        json_unsigned(json, "device_ns", row->device_ns);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_identity(struct json *json, const struct process_totals *process)
{
    json_text(json, "rank", process->rank);
    json_unsigned(json, "pid", process->pid);
}

static void json_devices(struct json *json, const struct process_totals *process)
{
    for (size_t i = 0; i < process->devices.count; i++) {
        const struct device_totals *device = &process->devices.items[i];
        json_begin_object(json, NULL);
        write_handle(json_begin_string(json, "device"), device->handle);
        json_end_string(json);
        json_text(json, "name", device->name);
        json_identity(json, process);
        json_unsigned(json, "commands", device->commands);
        json_unsigned(json, "busy_ns", device->busy_ns);
        json_unsigned(json, "idle_ns", device->idle_ns);
        json_end_object(json);
    }
}

static void json_sums(struct json *json, struct process_sums sums)
{
    json_unsigned(json, "build_ns", sums.build_ns);
    json_unsigned(json, "blocked_ns", sums.blocked_ns);
    json_unsigned(json, "kernel_ns", sums.kernel_ns);
    json_unsigned(json, "busy_ns", sums.busy_ns);
    json_unsigned(json, "peak_memory_bytes", sums.peak_bytes);
}

static void json_ranks(struct json *json, const struct totals *totals)
{
    json_begin_array(json, "ranks");
    for (size_t i = 0; i < totals->processes.count; i++) {
        const struct process_totals *process = &totals->processes.items[i];
        json_begin_object(json, NULL);
        json_identity(json, process);
        json_unsigned(json, "calls", process->sums.calls);
        json_unsigned(json, "errors", process->sums.errors);
        json_unsigned(json, "total_ns", process->sums.total_ns);
        json_sums(json, process->sums);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_summary(struct json *json, const char *key, struct totals *totals)
{
    struct function_totals all = totals_finish(totals);
    json_begin_object(json, key);
    json_counts(json, &all);
    json_sums(json, totals_sums(totals));
    json_unsigned(json, "traces", totals->traces);
    json_bool(json, "complete", !totals->is_incomplete);
    json_functions(json, "functions", totals->functions);
    json_work(json, &totals->work);
    json_begin_array(json, "devices");
    for (size_t i = 0; i < totals->processes.count; i++)
        json_devices(json, &totals->processes.items[i]);
    json_end_array(json);
    if (totals->by_site)
        json_functions(json, "sites", totals->sites);
    if (totals->by_rank)
        json_ranks(json, totals);
    json_end_object(json);
}

void write_summary_json(struct writer *out, struct totals *totals)
{
    struct json *json = json_open(out);
    json_summary(json, NULL, totals);
    json_close(json);
}
