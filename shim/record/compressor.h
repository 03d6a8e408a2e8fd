/* Makes compressed chunks in memory of its own, so that zstd never allocates. */
#ifndef SHIM_RECORD_COMPRESSOR_H
#define SHIM_RECORD_COMPRESSOR_H

#include <stdbool.h>
#include <stddef.h>

#include "cltrace/format.h"

struct compressor;

enum texture {
    TEXTURE_BULK,      /* there can be gigabytes of it, so speed comes first */
    TEXTURE_IRREGULAR, /* records in no fixed order, whose matches are short */
    /* A tight loop. The fast search settles for a short match with each previous record, which
     * takes ten times as long as finding the loop's period. */
    TEXTURE_PERIODIC,
    TEXTURE_NOISE, /* skewed bytes without repeats: searching for matches would be wasted */
    /* Long runs of each, as from a loop with device timing, which should disturb what it measures
     * little. Coding the noise would triple the time to save three bytes in ten. */
    TEXTURE_PERIODIC_AND_NOISE,
    TEXTURE_VERBATIM, /* such a loop's times */
};

struct compressor *compressor_create(void);
void compressor_destroy(struct compressor *compressor);

/* Begins a chunk. The header is followed by its payload, and lasts until the next one. */
struct chunk_header *compressor_begin(struct compressor *compressor, enum chunk_type type,
                                      uint64_t owner, uint32_t sequence);
bool compressor_add(struct compressor *compressor, const void *bytes, size_t size,
                    enum texture texture);

#endif
