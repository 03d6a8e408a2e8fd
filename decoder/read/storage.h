/* The bytes that one call or note points to. They never move, and the usual amount needs no
 * allocation. */
#ifndef DECODER_READ_STORAGE_H
#define DECODER_READ_STORAGE_H

#include "decoder/read/blobs.h"

enum { STORAGE_ALIGNMENT = 8, STORAGE_INLINE_SIZE = 512 };

struct storage {
    size_t used;
    struct storage_extra *extras;
    _Alignas(STORAGE_ALIGNMENT) uint8_t bytes[STORAGE_INLINE_SIZE];
};

void *storage_take_extra(struct storage *storage, size_t size);
void storage_free_extras(struct storage *storage);
/* The copy is followed by a NUL. */
const uint8_t *storage_copy(struct storage *storage, const void *bytes, size_t size);
/* The blob's bytes; NULL where blob_acquire fails. */
const uint8_t *storage_hold_blob(struct storage *storage, struct blob_cache *cache, uint64_t hash,
                                 uint64_t size);

static inline void *storage_take(struct storage *storage, size_t size)
{
    if (size > STORAGE_INLINE_SIZE - storage->used)
        return storage_take_extra(storage, size);
    void *bytes = storage->bytes + storage->used;
    storage->used += (size + STORAGE_ALIGNMENT - 1) / STORAGE_ALIGNMENT * STORAGE_ALIGNMENT;
    return bytes;
}

static inline void storage_clear(struct storage *storage)
{
    storage->used = 0;
    if (storage->extras)
        storage_free_extras(storage);
}

#endif
