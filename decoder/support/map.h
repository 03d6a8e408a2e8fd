/* uthash, for items that have an `hh` and were each allocated alone. */
#ifndef DECODER_SUPPORT_MAP_H
#define DECODER_SUPPORT_MAP_H

#include <stdlib.h>

#include "decoder/support/memory.h"

#define uthash_malloc(size) allocate(1, size)
#include <uthash.h>

/* The item whose `field` equals `key`; a zeroed one is added if there is none. */
#define MAP_GET(head, field, key)                                \
    __extension__({                                              \
        __typeof__((head)->field) map_key = (key);               \
        __typeof__(head) map_item;                               \
        HASH_FIND(hh, head, &map_key, sizeof map_key, map_item); \
        if (!map_item) {                                         \
            map_item = allocate(1, sizeof *map_item);            \
            map_item->field = map_key;                           \
            HASH_ADD(hh, head, field, sizeof map_key, map_item); \
        }                                                        \
        map_item;                                                \
    })

/* Frees the map and its items. */
#define MAP_FREE(head)                                \
    do {                                              \
        __typeof__(head) map_item = (head), map_next; \
        HASH_CLEAR(hh, head);                         \
        for (; map_item; map_item = map_next) {       \
            map_next = map_item->hh.next;             \
            free(map_item);                           \
        }                                             \
    } while (0)

#endif
