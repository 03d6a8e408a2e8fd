/* Appends chunks to a file. A failure shows in ferror(). */
#ifndef DECODER_WRITE_CHUNK_OUTPUT_H
#define DECODER_WRITE_CHUNK_OUTPUT_H

#include <stdio.h>

#include "cltrace/format.h"

/* Both fill in the header's magic and checksums. This takes `size` bytes as they are. */
void write_chunk(FILE *file, struct chunk_header header, const void *payload);
/* This compresses `raw_size` bytes. */
void write_compressed_chunk(FILE *file, struct chunk_header header, const void *raw);
void write_slot(FILE *file, uint32_t stream, struct slot_state state, const void *block,
                uint32_t size);

#endif
