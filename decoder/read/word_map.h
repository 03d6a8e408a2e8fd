/* A map from 64-bit keys to values other than 0. It stands in for uthash where every call looks
 * something up: one multiplication and mostly one cache line. */
#ifndef DECODER_READ_WORD_MAP_H
#define DECODER_READ_WORD_MAP_H

#include <stddef.h>
#include <stdint.h>

struct word_map {
    struct word_entry {
        uint64_t key, value;
    } * entries;
    size_t count, mask;
    unsigned shift;
    uint64_t multiplier;
};

void word_map_init(struct word_map *map);
void word_map_free(struct word_map *map);
void word_map_set(struct word_map *map, uint64_t key, uint64_t value);

static inline struct word_entry *word_map_probe(const struct word_map *map, uint64_t key)
{
    size_t position = (size_t)(((key ^ key >> 29) * map->multiplier) >> map->shift);
    while (map->entries[position].value && map->entries[position].key != key)
        position = (position + 1) & map->mask;
    return &map->entries[position];
}

/* 0 for a key that was never set. */
static inline uint64_t word_map_get(const struct word_map *map, uint64_t key)
{
    return word_map_probe(map, key)->value;
}

#endif
