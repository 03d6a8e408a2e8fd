#include "tests/fuzz/plain.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/api/api.h"
#include "cltrace/hash.h"
#include "decoder/support/memory.h"
#include "decoder/write/chunk_output.h"

enum { MAX_STREAMS = 256 };

static void write_one_chunk(FILE *file, const uint8_t *bytes, size_t size)
{
    struct plain_chunk plain;
    if (size < sizeof plain || size > CHUNK_MAX_RAW_SIZE)
        return;
    memcpy(&plain, bytes, sizeof plain);
    bytes += sizeof plain;
    size -= sizeof plain;
    size_t times_size = plain.times_size < size ? plain.times_size : size;
    struct chunk_header header = {
        .type = plain.type,
        .raw_size = (uint32_t)size,
        .owner = plain.type == CHUNK_BLOB ? plain.owner : plain.owner % MAX_STREAMS,
        .sequence = plain.sequence,
        .records_size = (uint32_t)(size - times_size),
    };
    uint8_t *raw = allocate(size, 1);
    memcpy(raw, bytes + times_size, header.records_size);
    memcpy(raw + header.records_size, bytes, times_size);
    if (plain.type == CHUNK_SLOT)
        write_slot(file, (uint32_t)header.owner,
                   (struct slot_state){plain.sequence, header.records_size}, raw, header.raw_size);
    else
        write_compressed_chunk(file, header, raw);
    free(raw);
}

void write_trace_from_plain(FILE *file, const uint8_t *bytes, size_t size)
{
    struct plain_header plain = {0};
    memcpy(&plain, bytes, size < sizeof plain ? size : sizeof plain);
    struct trace_header header = {
        .magic = TRACE_MAGIC,
        .version = TRACE_VERSION,
        .header_size = sizeof header,
        .pointer_size = plain.flags & PLAIN_32_BIT ? sizeof(uint32_t) : sizeof(uint64_t),
        .arch = plain.arch,
        .os = plain.os,
        .schema_hash = plain.flags & PLAIN_OWN_SCHEMA ? 0 : trace_hash(api_schema, api_schema_size),
        .ns_per_tick = plain.ns_per_tick,
        .written_end = plain.flags & PLAIN_TRUNCATED ? UINT64_MAX : 0,
        .ring_size = plain.flags & PLAIN_RING ? CHUNK_ALIGNMENT : 0,
        .write_error = plain.write_error,
    };
    header.checksum = trace_checksum(&header, offsetof(struct trace_header, checksum));
    fwrite(&header, sizeof header, 1, file);

    const uint8_t *end = bytes + size;
    for (const uint8_t *at = memmem(bytes, size, PLAIN_MARKER, strlen(PLAIN_MARKER)); at;) {
        const uint8_t *start = at + strlen(PLAIN_MARKER);
        at = memmem(start, (size_t)(end - start), PLAIN_MARKER, strlen(PLAIN_MARKER));
        write_one_chunk(file, start, (size_t)((at ? at : end) - start));
    }
}
