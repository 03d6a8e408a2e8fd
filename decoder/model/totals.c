#include "decoder/model/totals.h"

#include <inttypes.h>

/* One trace being added. */
struct reading {
    struct totals *totals;
    struct process_totals *process;
    struct symbols *symbols;
    struct word_map site_rows; /* by symbol and function */
    role_table roles;
};

/* The key is kept behind the row, and starts with the name. */
static struct function_totals *row_keyed(struct function_totals **table, const char *key,
                                         size_t size)
{
    struct function_totals *row;
    HASH_FIND(hh, *table, key, size, row);
    if (!row) {
        row = allocate(1, sizeof *row + size + 1);
        row->name = memcpy(row + 1, key, size);
        HASH_ADD_KEYPTR(hh, *table, row->name, size, row);
    }
    return row;
}

static const char *copy_text(char **room, const char *text)
{
    if (!text)
        return NULL;
    char *copy = memcpy(*room, text, strlen(text) + 1);
    *room += strlen(text) + 1;
    return copy;
}

/* One allocation that outlasts the trace. */
static struct symbol *copy_symbol(const struct symbol *symbol)
{
    const char *texts[] = {symbol->module ? symbol->module->path : NULL, symbol->function,
                           symbol->file};
    struct {
        struct symbol symbol;
        struct module module;
    } * copy;
    size_t size = sizeof *copy;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        size += texts[i] ? strlen(texts[i]) + 1 : 0;
    copy = allocate(1, size);
    char *room = (char *)(copy + 1);
    copy->symbol = *symbol;
    copy->symbol.module = symbol->module ? &copy->module : NULL;
    copy->module.path = copy_text(&room, texts[0]);
    copy->symbol.function = copy_text(&room, texts[1]);
    copy->symbol.file = copy_text(&room, texts[2]);
    return &copy->symbol;
}

/* Module and offset are the same in every process, where addresses are not. */
static struct function_totals *site_row(struct reading *reading,
                                        const struct api_function *function, uint64_t site)
{
    const struct symbol *symbol = symbols_find(reading->symbols, site, ADDRESS_RETURN);
    uint64_t shortcut = (uint64_t)(uintptr_t)symbol * (FN_COUNT + 1) + function->id;
    struct function_totals *row = (void *)(uintptr_t)word_map_get(&reading->site_rows, shortcut);
    if (row && function->id != FN_UNKNOWN)
        return row;
    char *key = format_text("%s %" PRIx64 " %s", function->name, symbol->offset,
                            symbol->module ? symbol->module->path : "");
    size_t size = strlen(key);
    key[strlen(function->name)] = '\0';
    row = row_keyed(&reading->totals->sites, key, size);
    free(key);
    if (!row->site)
        row->site = copy_symbol(symbol);
    word_map_set(&reading->site_rows, shortcut, (uintptr_t)row);
    return row;
}

static void count_error(struct function_totals *row, int32_t status)
{
    row->errors++;
    for (size_t i = 0; i < COUNT_OF(row->statuses); i++) {
        if (!row->statuses[i].calls || row->statuses[i].status == status) {
            row->statuses[i].status = status;
            row->statuses[i].calls++;
            return;
        }
    }
}

static void count_in_row(struct function_totals *row, const struct call *call)
{
    row->calls++;
    row->unreturned += call->outcome != CALL_RETURNED;
    row->total_ns += call->duration_ns;
    if (call->duration_ns > row->longest_ns)
        row->longest_ns = call->duration_ns;
    if (call_failed(call))
        count_error(row, call->status);
}

static void count_call(struct reading *reading, const struct call *call)
{
    struct totals *totals = reading->totals;
    const struct api_function *function = call->function;
    if (!totals->by_id[function->id] || function->id == FN_UNKNOWN)
        totals->by_id[function->id] =
            row_keyed(&totals->functions, function->name, strlen(function->name));
    count_in_row(totals->by_id[function->id], call);
    if (totals->by_site)
        count_in_row(site_row(reading, function, call->site), call);
}

static void count_command(void *state, const struct device_command *command)
{
    struct reading *reading = state;
    work_totals_add_command(&reading->totals->work, command);
    process_totals_add_command(reading->process, command);
    if (reading->totals->by_site)
        site_row(reading, command->function, command->site)->device_ns += command->duration_ns;
}

static void count_memory(void *state, uint64_t time_ns, uint64_t live_bytes)
{
    (void)time_ns;
    struct process_sums *sums = &((struct reading *)state)->process->sums;
    if (live_bytes > sums->peak_bytes)
        sums->peak_bytes = live_bytes;
}

static void count_region(void *state, const struct named_region *region)
{
    work_totals_add_region(&((struct reading *)state)->totals->work, region);
}

void totals_add_trace(struct totals *totals, struct trace *trace)
{
    struct reading reading = {.totals = totals,
                              .process = VECTOR_PUSH(totals->processes),
                              .symbols = symbols_open(trace)};
    *reading.process = (struct process_totals){0};
    word_map_init(&reading.site_rows);
    struct activity *activity = activity_open(
        (struct activity_listener){&reading, count_command, count_memory, count_region});
    struct event event;
    while (trace_next(trace, &event)) {
        activity_observe(activity, &event);
        process_totals_observe(reading.process, reading.roles, trace, &event);
        if (event.kind == EVENT_END && !call_is_callback(event.call))
            count_call(&reading, event.call);
    }
    activity_close(activity);
    process_totals_conclude(reading.process, trace);
    word_map_free(&reading.site_rows);
    symbols_close(reading.symbols);
    totals->traces++;
    totals->is_incomplete |= trace_is_incomplete(trace);
}

static int compare(const struct function_totals *a, const struct function_totals *b)
{
    return compare_rows(a->sort_key, a->name, b->sort_key, b->name);
}

static void sort_table(struct function_totals **table, enum totals_order order)
{
    for (struct function_totals *row = *table; row; row = row->hh.next) {
        const uint64_t keys[TOTALS_ORDER_COUNT] = {
            [BY_TOTAL] = row->total_ns,
            [BY_COUNT] = row->calls,
            [BY_ERRORS] = row->errors,
            [BY_MEAN] = mean_of(row->total_ns, row->calls - row->unreturned),
            [BY_MEDIAN] = row->total_ns,
            [BY_P99] = row->total_ns,
            [BY_MAX] = row->longest_ns,
        };
        row->sort_key = keys[order];
    }
    HASH_SORT(*table, compare);
}

/* Ranks are numbers, so the shorter is the lower. */
static int lowest_rank_first(const void *first, const void *second)
{
    const struct process_totals *a = first, *b = second;
    const char *a_rank = a->rank ? a->rank : "", *b_rank = b->rank ? b->rank : "";
    int order = compare_rows(strlen(b_rank), a_rank, strlen(a_rank), b_rank);
    return order ? order : (a->pid > b->pid) - (a->pid < b->pid);
}

struct function_totals totals_finish(struct totals *totals)
{
    sort_table(&totals->functions, totals->order);
    sort_table(&totals->sites, totals->order);
    work_totals_finish(&totals->work, totals->order);
    if (totals->processes.count)
        qsort(totals->processes.items, totals->processes.count, sizeof *totals->processes.items,
              lowest_rank_first);
    struct function_totals all = {.name = "(all)"};
    for (const struct function_totals *row = totals->functions; row; row = row->hh.next) {
        all.calls += row->calls;
        all.errors += row->errors;
        all.unreturned += row->unreturned;
        all.total_ns += row->total_ns;
        if (row->longest_ns > all.longest_ns)
            all.longest_ns = row->longest_ns;
    }
    return all;
}

struct process_sums totals_sums(const struct totals *totals)
{
    struct process_sums all = {0};
    for (size_t i = 0; i < totals->processes.count; i++) {
        const struct process_sums *sums = &totals->processes.items[i].sums;
        all.calls += sums->calls;
        all.errors += sums->errors;
        all.total_ns += sums->total_ns;
        all.build_ns += sums->build_ns;
        all.blocked_ns += sums->blocked_ns;
        all.kernel_ns += sums->kernel_ns;
        all.busy_ns += sums->busy_ns;
        if (sums->peak_bytes > all.peak_bytes)
            all.peak_bytes = sums->peak_bytes;
    }
    return all;
}

void totals_free(struct totals *totals)
{
    for (struct function_totals *row = totals->sites; row; row = row->hh.next)
        free(row->site);
    MAP_FREE(totals->sites);
    MAP_FREE(totals->functions);
    work_totals_free(&totals->work);
    for (size_t i = 0; i < totals->processes.count; i++)
        process_totals_free(&totals->processes.items[i]);
    free(totals->processes.items);
}
