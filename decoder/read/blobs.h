/* Large values, which a trace stores once: loaded on demand and shared by those who use them. */
#ifndef DECODER_READ_BLOBS_H
#define DECODER_READ_BLOBS_H

#include "decoder/read/chunks.h"
#include "decoder/read/trace.h"

struct blob_cache {
    struct chunk_index *index;
    struct blob *table;
    uint64_t size, size_at_last_eviction;
};

/* NULL if it is missing, damaged or past a limit. Otherwise it stays until blob_release. */
struct blob *blob_acquire(struct blob_cache *cache, uint64_t hash, uint64_t size);
void blob_release(struct blob *blob);
/* Followed by a NUL. */
const uint8_t *blob_bytes(const struct blob *blob);

bool blob_has_all_pieces(const struct chunk_index *index, uint64_t hash, uint64_t size);
bool blob_read_pieces(struct chunk_index *index, uint64_t hash, uint64_t size,
                      blob_consumer *consume, void *state);
void blob_cache_free(struct blob_cache *cache);

#endif
