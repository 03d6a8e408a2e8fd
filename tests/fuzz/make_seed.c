/* usage: make_seed [--with-schema] TRACE
 * Writes a compacted trace to stdout in the form of plain.h. */
#include <stdlib.h>

#include "decoder/read/reader.h"
#include "tests/fuzz/plain.h"

static void write_plain_chunk(struct plain_chunk plain, const uint8_t *raw, size_t size)
{
    fputs(PLAIN_MARKER, stdout);
    fwrite(&plain, sizeof plain, 1, stdout);
    fwrite(raw + size - plain.times_size, 1, plain.times_size, stdout);
    fwrite(raw, 1, size - plain.times_size, stdout);
}

static void convert(struct chunk_index *index, const struct chunk *chunk)
{
    const struct chunk_header *header = &chunk->header;
    size_t times_size = header->type == CHUNK_BLOCK ? header->raw_size - header->records_size : 0;
    struct plain_chunk plain = {(uint8_t)header->type, (uint8_t)header->sequence,
                                (uint16_t)times_size, header->owner};
    uint8_t *raw = allocate(header->raw_size, 1);
    if (chunks_decompress(index, chunk, raw))
        write_plain_chunk(plain, raw, header->raw_size);
    free(raw);
}

int main(int argc, char **argv)
{
    bool with_schema = argc == 3 && strcmp(argv[1], "--with-schema") == 0;
    struct trace *trace = argc == 2 || with_schema ? trace_open(argv[argc - 1], 0) : NULL;
    if (!trace)
        return 2;
    struct chunk_index *index = &trace->source.index;
    struct plain_header header = {with_schema ? PLAIN_OWN_SCHEMA : 0, index->header.arch,
                                  index->header.os, WRITE_OK, index->header.ns_per_tick};
    fwrite(&header, sizeof header, 1, stdout);
    for (size_t number = 0; number < index->streams.count; number++) {
        const struct stream_chunks *stream = index->streams.items[number];
        if (!stream)
            continue;
        for (size_t i = 0; i < stream->blocks.count; i++)
            convert(index, &stream->blocks.items[i]);
        struct plain_chunk last = {CHUNK_SLOT, (uint8_t)stream->slot.state.sequence, 0, number};
        write_plain_chunk(last, (const uint8_t *)"", 0);
    }
    for (size_t i = 0; i < index->pieces.count; i++)
        convert(index, &index->pieces.items[i]);
    if (with_schema)
        convert(index, &index->schema);
    trace_close(trace);
    return 0;
}
