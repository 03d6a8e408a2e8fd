#include "decoder/write/chunk_output.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/hash.h"
#include "decoder/read/chunks.h"

void write_chunk(FILE *file, struct chunk_header header, const void *payload)
{
    static const uint8_t padding[CHUNK_ALIGNMENT];
    header.magic = CHUNK_MAGIC;
    header.payload_checksum = header.type == CHUNK_SLOT ? 0 : trace_checksum(payload, header.size);
    header.checksum = trace_checksum(&header, offsetof(struct chunk_header, checksum));
    fwrite(&header, sizeof header, 1, file);
    fwrite(payload, 1, header.size, file);
    fwrite(padding, 1, (size_t)chunk_padded_size(header.size) - header.size, file);
}

void write_compressed_chunk(FILE *file, struct chunk_header header, const void *raw)
{
    size_t room = ZSTD_compressBound(header.raw_size);
    void *payload = reallocate(NULL, room, 1);
    size_t size = ZSTD_compress(payload, room, raw, header.raw_size, ZSTD_CLEVEL_DEFAULT);
    /* With that much room, only an allocation inside zstd can fail. */
    if (ZSTD_isError(size))
        out_of_memory();
    header.size = (uint32_t)size;
    write_chunk(file, header, payload);
    free(payload);
}

void write_slot(FILE *file, uint32_t stream, struct slot_state state, const void *block,
                uint32_t size)
{
    uint8_t *payload = reallocate(NULL, sizeof state + size, 1);
    memcpy(payload, &state, sizeof state);
    memcpy(payload + sizeof state, block, size);
    struct chunk_header header = {
        .type = CHUNK_SLOT, .size = (uint32_t)sizeof state + size, .owner = stream};
    write_chunk(file, header, payload);
    free(payload);
}
