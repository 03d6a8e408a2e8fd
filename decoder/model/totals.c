#include "decoder/model/totals.h"

#include "decoder/support/memory.h"

static struct function_totals *row_named(struct totals *totals, const char *name)
{
    struct function_totals *row;
    HASH_FIND_STR(totals->functions, name, row);
    if (!row) {
        row = allocate(1, sizeof *row + strlen(name) + 1);
        row->name = memcpy(row + 1, name, strlen(name));
        HASH_ADD_KEYPTR(hh, totals->functions, row->name, strlen(name), row);
    }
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

static void count_call(struct totals *totals, const struct call *call)
{
    unsigned id = call->function->id;
    if (!totals->by_id[id] || id == FN_UNKNOWN)
        totals->by_id[id] = row_named(totals, call->function->name);
    struct function_totals *row = totals->by_id[id];
    row->calls++;
    row->unreturned += call->outcome != CALL_RETURNED;
    row->total_ns += call->duration_ns;
    if (call->duration_ns > row->longest_ns)
        row->longest_ns = call->duration_ns;
    if (call_failed(call))
        count_error(row, call->status);
}

void totals_add_trace(struct totals *totals, struct trace *trace)
{
    struct event event;
    while (trace_next(trace, &event))
        if (event.kind == EVENT_END && !call_is_callback(event.call))
            count_call(totals, event.call);
    totals->traces++;
    totals->is_incomplete |= trace_is_incomplete(trace);
}

static int costliest_first(const struct function_totals *a, const struct function_totals *b)
{
    if (a->total_ns != b->total_ns)
        return a->total_ns > b->total_ns ? -1 : 1;
    return strcmp(a->name, b->name);
}

struct function_totals totals_finish(struct totals *totals)
{
    HASH_SORT(totals->functions, costliest_first);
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

void totals_free(struct totals *totals)
{
    struct function_totals *row = totals->functions;
    HASH_CLEAR(hh, totals->functions);
    while (row) {
        struct function_totals *next = row->hh.next;
        free(row);
        row = next;
    }
}
