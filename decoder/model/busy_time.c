#include "decoder/model/busy_time.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RECENT = 1 << 16 };

static int earliest_first(const void *a, const void *b)
{
    uint64_t first = ((const struct interval *)a)->start;
    uint64_t second = ((const struct interval *)b)->start;
    return (first > second) - (first < second);
}

static void settle_earliest(struct busy_time *busy, size_t count)
{
    struct interval *recent = busy->recent.items;
    qsort(recent, busy->recent.count, sizeof *recent, earliest_first);
    for (size_t i = 0; i < count; i++) {
        uint64_t start =
            recent[i].start > busy->settled_until ? recent[i].start : busy->settled_until;
        if (recent[i].end > start) {
            busy->settled_ns += recent[i].end - start;
            busy->settled_until = recent[i].end;
        }
    }
    busy->recent.count -= count;
    memmove(recent, recent + count, busy->recent.count * sizeof *recent);
}

void busy_time_add(struct busy_time *busy, struct interval interval)
{
    if (!busy->recent.items || interval.start < busy->span.start)
        busy->span.start = interval.start;
    if (interval.end > busy->span.end)
        busy->span.end = interval.end;
    *VECTOR_PUSH(busy->recent) = interval;
    if (busy->recent.count == MAX_RECENT)
        settle_earliest(busy, MAX_RECENT / 2);
}

uint64_t busy_time_finish(struct busy_time *busy)
{
    if (busy->recent.items)
        settle_earliest(busy, busy->recent.count);
    free(busy->recent.items);
    return busy->settled_ns;
}
