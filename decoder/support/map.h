/* uthash, for items that have an `hh` and were each allocated alone. */
#ifndef DECODER_SUPPORT_MAP_H
#define DECODER_SUPPORT_MAP_H

#include <stdlib.h>

#include "decoder/support/memory.h"

#define uthash_malloc(size) allocate(1, size)
#include <uthash.h>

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
