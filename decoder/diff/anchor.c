#include "decoder/diff/anchor.h"

#include <string.h>

/* A stretch's hash shifts each item out after STRETCH steps, so it rolls. */
enum { STRETCH = 16, SHIFT = 64 / STRETCH, SAMPLES = 1024, TABLE_BITS = 12 };

static uint64_t roll(uint64_t hash, struct item item)
{
    return (hash << SHIFT) + item.content;
}

static size_t slot_of(uint64_t hash)
{
    return (size_t)((hash * 0x9e3779b97f4a7c15U) >> (64 - TABLE_BITS));
}

static uint32_t window_end(struct sequence sequence, uint32_t from, uint64_t window)
{
    return sequence.count - from > window ? from + (uint32_t)window : sequence.count;
}

/* Samples A's stretches and looks up every one of B's. Gives the end of the nearest in common. */
static bool search_window(struct sequence a, struct sequence b, struct point from, uint64_t window,
                          struct point *nearest)
{
    struct {
        uint64_t hash;
        uint32_t end;
    } table[1 << TABLE_BITS] = {0};
    uint32_t a_end = window_end(a, from.a, window), b_end = window_end(b, from.b, window);
    uint32_t stride = (a_end - from.a) / SAMPLES + 1;
    for (uint32_t end = from.a + STRETCH; end <= a_end; end += stride) {
        uint64_t hash = 0;
        for (uint32_t i = end - STRETCH; i < end; i++)
            hash = roll(hash, a.items[i]);
        if (!table[slot_of(hash)].end) {
            table[slot_of(hash)].hash = hash;
            table[slot_of(hash)].end = end;
        }
    }
    uint64_t hash = 0, distance = UINT64_MAX;
    for (uint32_t end = from.b + 1; end <= b_end; end++) {
        hash = roll(hash, b.items[end - 1]);
        uint32_t match = table[slot_of(hash)].end;
        if (table[slot_of(hash)].hash != hash || !match || end - from.b < STRETCH ||
            (uint64_t)match + end >= distance)
            continue;
        if (!memcmp(a.items + match - STRETCH, b.items + end - STRETCH,
                    STRETCH * sizeof *a.items)) {
            distance = (uint64_t)match + end;
            *nearest = (struct point){match, end};
        }
    }
    return distance != UINT64_MAX;
}

struct point find_anchor(struct sequence a, struct sequence b, struct point from, uint64_t *work)
{
    struct point anchor = {a.count, b.count};
    for (uint64_t window = SAMPLES;; window *= 4) {
        *work += window;
        if (search_window(a, b, from, window, &anchor) ||
            (window >= a.count - from.a && window >= b.count - from.b))
            break;
    }
    /* Where one was cut short, its last items are not the other's last. */
    if (anchor.a == a.count && anchor.b == b.count && (a.cut_short || b.cut_short))
        return anchor;
    while (anchor.a > from.a && anchor.b > from.b &&
           a.items[anchor.a - 1].content == b.items[anchor.b - 1].content) {
        anchor.a--;
        anchor.b--;
    }
    return anchor;
}
