/* A trace without compression, checksums or chunk sizes, so that a mutation reaches the record
 * decoder and is not refused at the door. It is a plain_header, then chunks, each after a marker:
 * a plain_chunk and the raw bytes. A block's times come before its records. */
#ifndef TESTS_FUZZ_PLAIN_H
#define TESTS_FUZZ_PLAIN_H

#include <stdint.h>
#include <stdio.h>

#define PLAIN_MARKER "\301CHK"

enum plain_flag {
    PLAIN_32_BIT = 1 << 0,
    PLAIN_OWN_SCHEMA = 1 << 1,
    PLAIN_RING = 1 << 2,
    PLAIN_TRUNCATED = 1 << 3,
};

struct __attribute__((packed)) plain_header {
    uint8_t flags, arch, os, write_error;
    uint64_t ns_per_tick;
};

struct __attribute__((packed)) plain_chunk {
    uint8_t type, sequence;
    uint16_t times_size;
    uint64_t owner;
};

/* Any bytes will do. */
void write_trace_from_plain(FILE *file, const uint8_t *bytes, size_t size);

#endif
