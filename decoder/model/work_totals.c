#include "decoder/model/work_totals.h"

static struct work_row *row_named(struct work_row **table, const char *name)
{
    size_t length = strlen(name);
    struct work_row *row;
    HASH_FIND(hh, *table, name, length, row);
    if (!row) {
        row = allocate(1, sizeof *row + length + 1);
        row->name = memcpy(row + 1, name, length);
        HASH_ADD_KEYPTR(hh, *table, row->name, length, row);
    }
    return row;
}

static struct work_row *row_for(struct work_totals *totals, const struct device_command *command)
{
    if (command->kind == COMMAND_KERNEL)
        return row_named(&totals->kernels, command->kernel);
    if (command->kind >= COMMAND_FIRST_TRANSFER)
        return row_named(&totals->transfers, command_kind_name(command->kind));
    return row_named(&totals->others, command->function->name);
}

void work_totals_add_command(struct work_totals *totals, const struct device_command *command)
{
    struct work_row *row = row_for(totals, command);
    totals->outcomes[command->outcome]++;
    totals->squeezed += command->is_squeezed;
    row->count++;
    row->failed += command->outcome == COMMAND_FAILED;
    if (command->outcome != COMMAND_TIMED)
        return;
    durations_add(&row->durations, command->duration_ns);
    row->bytes += command->bytes;
    if (command->kind == COMMAND_MARKER)
        return;
    for (const struct region_chain *region = command->regions; region; region = region->outer)
        row_named(&totals->regions, region->name)->device_ns += command->duration_ns;
}

void work_totals_add_region(struct work_totals *totals, const struct named_region *region)
{
    struct work_row *row = row_named(&totals->regions, region->name);
    row->count++;
    durations_add(&row->durations, region->end_ns - region->start_ns);
}

static int compare(const struct work_row *a, const struct work_row *b)
{
    return compare_rows(a->sort_key, a->name, b->sort_key, b->name);
}

static void finish_table(struct work_row **table, enum totals_order order)
{
    for (struct work_row *row = *table; row; row = row->hh.next) {
        const struct durations *durations = &row->durations;
        row->median_ns = durations_percentile(durations, 50);
        row->p99_ns = durations_percentile(durations, 99);
        const uint64_t keys[TOTALS_ORDER_COUNT] = {
            [BY_TOTAL] = durations->total_ns,
            [BY_COUNT] = row->count,
            [BY_ERRORS] = row->failed,
            [BY_MEAN] = mean_of(durations->total_ns, durations->count),
            [BY_MEDIAN] = row->median_ns,
            [BY_P99] = row->p99_ns,
            [BY_MAX] = durations->longest_ns,
        };
        row->sort_key = keys[order];
    }
    HASH_SORT(*table, compare);
}

void work_totals_finish(struct work_totals *totals, enum totals_order order)
{
    finish_table(&totals->kernels, order);
    finish_table(&totals->transfers, order);
    finish_table(&totals->others, order);
    finish_table(&totals->regions, order);
}

static void free_table(struct work_row *table)
{
    for (struct work_row *row = table; row; row = row->hh.next)
        durations_free(&row->durations);
    MAP_FREE(table);
}

void work_totals_free(struct work_totals *totals)
{
    free_table(totals->kernels);
    free_table(totals->transfers);
    free_table(totals->others);
    free_table(totals->regions);
}

uint64_t work_bytes_per_second(const struct work_row *row)
{
    uint64_t ns = row->durations.total_ns;
    double rate = ns ? 1e9 * (double)row->bytes / (double)ns : 0;
    return rate < (double)INT64_MAX ? (uint64_t)rate : INT64_MAX;
}
