#include "decoder/diff/diff.h"

#include <stdlib.h>

#include "decoder/diff/threads.h"
#include "decoder/output/writer.h"

struct wanted {
    uint32_t step;
    struct call **call;
};

static int order_wanted(const void *first, const void *second)
{
    const struct wanted *a = first, *b = second;
    return (a->step > b->step) - (a->step < b->step);
}

/* Reads the trace again, as far as the last call that the report shows. */
static bool fetch_calls(struct diff *diff, unsigned side)
{
    VECTOR(struct wanted) wanted = {0};
    for (size_t i = 0; i < diff->differences.count; i++) {
        struct difference *difference = &diff->differences.items[i];
        for (unsigned j = 0; j < DIFFERENCE_STEPS; j++)
            if (difference->steps[j] != NONE &&
                side == (is_unpaired(difference) ? difference->side : j))
                *VECTOR_PUSH(wanted) = (struct wanted){difference->steps[j], &difference->calls[j]};
    }
    if (!wanted.count)
        return true;
    qsort(wanted.items, wanted.count, sizeof *wanted.items, order_wanted);
    const struct digest *digest = &diff->sides[side];
    struct trace *trace = trace_open(trace_path(digest->trace), TRACE_SILENT);
    diff->second_readings[side] = trace;
    size_t found = 0;
    struct event event;
    for (uint32_t step = 0; trace && found < wanted.count && trace_next(trace, &event);) {
        if (event.kind != EVENT_END)
            continue;
        for (; found < wanted.count && wanted.items[found].step == step; found++)
            *wanted.items[found].call = call_retain(event.call);
        step++;
    }
    free(wanted.items);
    return found == wanted.count;
}

/* The reports read both calls of a pair by one function's parameters. */
static bool pairs_agree(const struct diff *diff)
{
    for (size_t i = 0; i < diff->differences.count; i++) {
        const struct difference *difference = &diff->differences.items[i];
        if (!is_unpaired(difference) && difference->calls[0]->function->param_count !=
                                            difference->calls[1]->function->param_count)
            return false;
    }
    return true;
}

static bool endings_differ(const struct ending *a, const struct ending *b)
{
    if (a->how < ENDED_BY_EXIT || b->how < ENDED_BY_EXIT)
        return false;
    if (a->how != b->how)
        return true;
    if (a->how == ENDED_BY_SIGNAL)
        return strcmp(a->signal, b->signal) != 0;
    /* `cltrace run` sees only the low byte of what a Linux program passes to exit. */
    return a->how == ENDED_BY_EXIT && (uint8_t)a->status != (uint8_t)b->status;
}

static bool compare(struct diff *diff, size_t limit)
{
    const struct digest *a = &diff->sides[0], *b = &diff->sides[1];
    struct comparison comparison = {.diff = diff};
    compare_threads(&comparison);
    forget_contested(&comparison);
    tally_finish(&comparison.tally, diff, limit);
    diff->endings_differ = endings_differ(&a->ending, &b->ending);
    diff->changes =
        find_changes((const struct surroundings *[]){&a->surroundings, &b->surroundings},
                     (const struct trace *[]){a->trace, b->trace});
    if (fetch_calls(diff, 0) && fetch_calls(diff, 1) && pairs_agree(diff))
        return true;
    complain("%s or %s changed while it was read; compare them once the programs have ended",
             trace_path(a->trace), trace_path(b->trace));
    return false;
}

struct diff *diff_traces(const char *a_path, const char *b_path, size_t limit)
{
    struct diff *diff = allocate(1, sizeof *diff);
    struct digest *a = &diff->sides[0], *b = &diff->sides[1];
    a->trace = trace_open(a_path, 0);
    b->trace = trace_open(b_path, 0);
    if (a->trace && b->trace && digest_read(a, a->trace) && digest_read(b, b->trace) &&
        compare(diff, limit))
        return diff;
    diff_free(diff);
    return NULL;
}

bool diff_is_empty(const struct diff *diff)
{
    for (size_t i = 0; i < diff->changes.count; i++)
        if (!diff->changes.items[i].is_context)
            return false;
    return !diff->differences.count && !diff->omitted && !diff->endings_differ;
}

void diff_free(struct diff *diff)
{
    for (size_t i = 0; i < diff->differences.count; i++)
        for (unsigned j = 0; j < DIFFERENCE_STEPS; j++)
            if (diff->differences.items[i].calls[j])
                call_release(diff->differences.items[i].calls[j]);
    for (unsigned side = 0; side < 2; side++) {
        if (diff->second_readings[side])
            trace_close(diff->second_readings[side]);
        digest_free(&diff->sides[side]);
    }
    changes_free(&diff->changes);
    free(diff->differences.items);
    free(diff);
}
