#include "decoder/model/durations.h"

#include <stdlib.h>

#include "decoder/support/memory.h"

enum { KEPT_BITS = 10 };

/* To the middle of its bucket. */
static uint64_t rounded(uint64_t ns)
{
    if (ns >> KEPT_BITS == 0)
        return ns;
    int dropped = 64 - __builtin_clzll(ns) - KEPT_BITS;
    return ns >> dropped << dropped | UINT64_C(1) << (dropped - 1);
}

void durations_add(struct durations *durations, uint64_t ns)
{
    if (durations->count++ == 0)
        word_map_init(&durations->counts);
    durations->total_ns += ns;
    if (ns > durations->longest_ns)
        durations->longest_ns = ns;
    uint64_t key = rounded(ns);
    word_map_set(&durations->counts, key, word_map_get(&durations->counts, key) + 1);
}

static int shortest_first(const void *a, const void *b)
{
    uint64_t first = ((const struct word_entry *)a)->key;
    uint64_t second = ((const struct word_entry *)b)->key;
    return (first > second) - (first < second);
}

uint64_t durations_percentile(const struct durations *durations, unsigned percent)
{
    uint64_t rank = (durations->count * percent + 99) / 100;
    if (rank == durations->count)
        return durations->longest_ns;
    size_t room = durations->counts.mask + 1;
    struct word_entry *buckets = duplicate(durations->counts.entries, room * sizeof *buckets);
    qsort(buckets, room, sizeof *buckets, shortest_first);
    const struct word_entry *bucket = buckets;
    for (; rank > bucket->value; bucket++)
        rank -= bucket->value;
    uint64_t ns = bucket->key;
    free(buckets);
    return ns < durations->longest_ns ? ns : durations->longest_ns;
}

void durations_free(struct durations *durations)
{
    word_map_free(&durations->counts);
}
