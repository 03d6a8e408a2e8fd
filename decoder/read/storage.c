#include "decoder/read/storage.h"

#include <stdlib.h>
#include <string.h>

struct storage_extra {
    struct storage_extra *next;
    struct blob *blob;
    _Alignas(STORAGE_ALIGNMENT) uint8_t bytes[];
};

void *storage_take_extra(struct storage *storage, size_t size)
{
    struct storage_extra *extra = reallocate(NULL, sizeof *extra + size, 1);
    extra->next = storage->extras;
    extra->blob = NULL;
    storage->extras = extra;
    return extra->bytes;
}

void storage_free_extras(struct storage *storage)
{
    while (storage->extras) {
        struct storage_extra *extra = storage->extras;
        storage->extras = extra->next;
        if (extra->blob)
            blob_release(extra->blob);
        free(extra);
    }
}

const uint8_t *storage_copy(struct storage *storage, const void *bytes, size_t size)
{
    uint8_t *copy = storage_take(storage, size + 1);
    copy[size] = '\0';
    return memcpy(copy, bytes, size);
}

const uint8_t *storage_hold_blob(struct storage *storage, struct blob_cache *cache, uint64_t hash,
                                 uint64_t size)
{
    struct blob *blob = blob_acquire(cache, hash, size);
    if (!blob)
        return NULL;
    storage_take_extra(storage, 0);
    storage->extras->blob = blob;
    return blob_bytes(blob);
}
