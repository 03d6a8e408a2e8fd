/* Large values, stored once under their hash. */
#ifndef SHIM_RECORD_BLOB_H
#define SHIM_RECORD_BLOB_H

#include "shim/record/stream.h"

/* Writes the bytes unless the file has them, in bounded memory. False if they were not saved. */
bool blob_store(struct stream *stream, const void *bytes, size_t size, uint64_t *hash);
void blobs_forget(void);

#endif
