/* The format's one hash function: it names blobs and, cut to 32 bits, checks chunks. */
#ifndef CLTRACE_HASH_H
#define CLTRACE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Inlined so that the shim needs no further library. */
#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t trace_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

static inline uint32_t trace_checksum(const void *bytes, size_t size)
{
    return (uint32_t)trace_hash(bytes, size);
}

#endif
