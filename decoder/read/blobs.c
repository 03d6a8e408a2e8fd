#include "decoder/read/blobs.h"

#include <stdlib.h>
#include <uthash.h>

#include "decoder/read/read_limits.h"

enum { SIZE_BETWEEN_EVICTIONS = 16 << 20 };

struct blob {
    uint64_t hash, size;
    size_t users;
    uint8_t *bytes; /* NULL if it could not be read, which is worth remembering too */
    UT_hash_handle hh;
};

bool blob_has_all_pieces(const struct chunk_index *index, uint64_t hash, uint64_t size)
{
    for (uint32_t sequence = 0; size > 0; sequence++) {
        const struct chunk *piece = chunks_find_piece(index, hash, sequence);
        if (!piece ||
            piece->header.raw_size != (size < CHUNK_MAX_RAW_SIZE ? size : CHUNK_MAX_RAW_SIZE))
            return false;
        size -= piece->header.raw_size;
    }
    return true;
}

bool blob_read_pieces(struct chunk_index *index, uint64_t hash, uint64_t size,
                      blob_consumer *consume, void *state)
{
    if (!blob_has_all_pieces(index, hash, size))
        return false;
    uint8_t *raw =
        reallocate(NULL, size < CHUNK_MAX_RAW_SIZE ? (size_t)size : CHUNK_MAX_RAW_SIZE, 1);
    for (uint32_t sequence = 0; size > 0; sequence++) {
        const struct chunk *piece = chunks_find_piece(index, hash, sequence);
        if (!chunks_decompress(index, piece, raw))
            break;
        consume(state, raw, piece->header.raw_size);
        size -= piece->header.raw_size;
    }
    free(raw);
    return size == 0;
}

static void append_piece(void *state, const uint8_t *bytes, size_t size)
{
    uint8_t **end = state;
    memcpy(*end, bytes, size);
    *end += size;
}

static uint64_t memory_of(const struct blob *blob)
{
    return sizeof *blob + (blob->bytes ? blob->size : 0);
}

static void evict_unused(struct blob_cache *cache)
{
    struct blob *blob = cache->table;
    HASH_CLEAR(hh, cache->table);
    while (blob) {
        struct blob *next = blob->hh.next;
        if (blob->users) {
            HASH_ADD(hh, cache->table, hash, sizeof blob->hash, blob);
        } else {
            cache->size -= memory_of(blob);
            free(blob->bytes);
            free(blob);
        }
        blob = next;
    }
    cache->size_at_last_eviction = cache->size;
}

static struct blob *load(struct blob_cache *cache, uint64_t hash, uint64_t size)
{
    if (cache->size > cache->size_at_last_eviction + SIZE_BETWEEN_EVICTIONS)
        evict_unused(cache);
    if (cache->size + size > READ_MAX_BLOB_MEMORY) {
        cache->size_at_last_eviction = 0;
        return NULL;
    }
    struct blob *blob = allocate(1, sizeof *blob);
    blob->hash = hash;
    blob->size = size;
    uint8_t *end = blob->bytes = allocate((size_t)size + 1, 1);
    if (!blob_read_pieces(cache->index, hash, size, append_piece, (void *)&end)) {
        free(blob->bytes);
        blob->bytes = NULL;
    }
    cache->size += memory_of(blob);
    HASH_ADD(hh, cache->table, hash, sizeof blob->hash, blob);
    return blob;
}

struct blob *blob_acquire(struct blob_cache *cache, uint64_t hash, uint64_t size)
{
    struct blob *blob;
    HASH_FIND(hh, cache->table, &hash, sizeof hash, blob);
    if (!blob && size <= TRACE_MAX_CONTENT_SIZE && blob_has_all_pieces(cache->index, hash, size))
        blob = load(cache, hash, size);
    if (!blob || !blob->bytes || blob->size != size)
        return NULL;
    blob->users++;
    return blob;
}

void blob_release(struct blob *blob)
{
    blob->users--;
}

const uint8_t *blob_bytes(const struct blob *blob)
{
    return blob->bytes;
}

void blob_cache_free(struct blob_cache *cache)
{
    evict_unused(cache);
}
