#include "decoder/read/word_map.h"

#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/support/memory.h"

enum { FIRST_BITS = 6 };

static void allocate_entries(struct word_map *map, unsigned bits)
{
    map->mask = ((size_t)1 << bits) - 1;
    map->shift = 64 - bits;
    map->entries = allocate(map->mask + 1, sizeof *map->entries);
    /* Taken from an address, so that no file can be made whose keys always collide. */
    uintptr_t seed = (uintptr_t)map->entries;
    map->multiplier = trace_hash(&seed, sizeof seed) | 1;
}

void word_map_init(struct word_map *map)
{
    map->count = 0;
    allocate_entries(map, FIRST_BITS);
}

void word_map_free(struct word_map *map)
{
    free(map->entries);
}

static void grow(struct word_map *map)
{
    struct word_map old = *map;
    allocate_entries(map, 64 - old.shift + 1);
    for (size_t i = 0; i <= old.mask; i++) {
        if (old.entries[i].value)
            *word_map_probe(map, old.entries[i].key) = old.entries[i];
    }
    free(old.entries);
}

void word_map_set(struct word_map *map, uint64_t key, uint64_t value)
{
    struct word_entry *entry = word_map_probe(map, key);
    map->count += !entry->value;
    *entry = (struct word_entry){key, value};
    if (map->count > map->mask / 2)
        grow(map);
}
