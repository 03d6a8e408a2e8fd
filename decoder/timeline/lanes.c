#include "decoder/timeline/lanes.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A thread that loses its processor for a few milliseconds reports thousands of commands late. */
enum { MOST_RECENT = 1 << 14 };

static size_t count_ended_by(const struct lane *lane, uint64_t time_ns)
{
    size_t low = 0, high = lane->recent.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lane->recent.items[middle].end <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_older_half(struct lane *lane)
{
    struct interval *recent = lane->recent.items;
    size_t half = lane->recent.count / 2;
    lane->forgotten_until = recent[half - 1].end;
    lane->recent.count -= half;
    memmove(recent, recent + half, lane->recent.count * sizeof *recent);
}

static bool take_if_free(struct lane *lane, struct interval command)
{
    size_t position = count_ended_by(lane, command.start), later = lane->recent.count - position;
    if (command.start < lane->forgotten_until ||
        (later && lane->recent.items[position].start < command.end))
        return false;
    struct interval *place = VECTOR_PUSH(lane->recent) - later;
    memmove(place + 1, place, later * sizeof *place);
    *place = command;
    if (lane->recent.count == MOST_RECENT)
        forget_older_half(lane);
    return true;
}

size_t lanes_place(struct lanes *lanes, struct interval command)
{
    size_t lane = 0;
    for (; lane < MOST_LANES - 1; lane++) {
        if (lane == lanes->list.count)
            *VECTOR_PUSH(lanes->list) = (struct lane){0};
        if (take_if_free(&lanes->list.items[lane], command))
            break;
    }
    return lane;
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->list.count; i++)
        free(lanes->list.items[i].recent.items);
    free(lanes->list.items);
}
