/* Large values, stored once under their hash. */
#ifndef SHIM_RECORD_BLOB_H
#define SHIM_RECORD_BLOB_H

#include "shim/record/stream.h"

/* Writes the bytes unless the file has them, in bounded memory. False if they were not saved. */
bool blob_store(struct stream *stream, const void *bytes, size_t size, uint64_t *hash);
/* The same for bytes that do not lie together. A piece has at most CHUNK_MAX_RAW_SIZE. */
typedef const uint8_t *blob_source(void *state, size_t position, size_t size);
bool blob_store_pieces(struct stream *stream, uint64_t hash, size_t size, blob_source *source,
                       void *state);
void blobs_forget(void);

#endif
