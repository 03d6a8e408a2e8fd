#include "decoder/write/compact.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "decoder/read/read_limits.h"
#include "decoder/read/reader.h"
#include "decoder/write/chunk_output.h"
#include "decoder/write/replacement.h"
#include "decoder/write/run_end.h"

static const struct chunk *last_block(const struct stream_chunks *chunks)
{
    return chunks->blocks.count ? &chunks->blocks.items[chunks->blocks.count - 1] : NULL;
}

/* Only decoding tells how much of a slot's end is times, and when the trace ends. Each block can
 * be decoded alone, so the cost does not grow with the trace. Returns the last record's time. */
static uint64_t read_stream_ends(struct trace *trace)
{
    const struct chunk_index *index = &trace->source.index;
    for (uint32_t number = 0; number < index->streams.count; number++) {
        const struct stream_chunks *chunks = index->streams.items[number];
        struct stream *stream = chunks ? stream_open(&trace->source, number) : NULL;
        if (stream && last_block(chunks))
            stream->sequence = last_block(chunks)->header.sequence;
        *VECTOR_PUSH(trace->streams) = stream;
    }
    struct event event;
    while (trace_next(trace, &event))
        continue;
    uint64_t ticks = 0;
    for (size_t i = 0; i < trace->streams.count; i++) {
        if (trace->streams.items[i] && trace->streams.items[i]->ticks > ticks)
            ticks = trace->streams.items[i]->ticks;
    }
    return ticks;
}

/* A hung program ends long after its last record. */
static uint64_t ticks_now(const struct trace_header *header)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double ns = (double)now.tv_sec * 1e9 + (double)now.tv_nsec - (double)header->start_unix_ns;
    double ticks = header->ns_per_tick ? ns * 0x1p32 / (double)header->ns_per_tick : 0;
    return ticks > 0 && ticks < 0x1p62 ? (uint64_t)ticks : 0;
}

static bool copy_chunk(FILE *file, struct chunk_index *index, const struct chunk *chunk)
{
    const uint8_t *payload = chunks_read_payload(index, chunk);
    if (payload)
        write_chunk(file, chunk->header, payload);
    return payload != NULL;
}

/* An empty slot stays behind the last block, to show that no other is missing. */
static void seal_slot(FILE *file, const struct stream *stream)
{
    const struct slot_copy *slot = &stream->chunks->slot;
    const struct chunk *last = last_block(stream->chunks);
    uint32_t sequence = slot->state.sequence;
    size_t records_size = slot->state.records_size;
    size_t size = records_size + stream->slot_times_size;
    if (last && last->header.sequence >= sequence) {
        sequence += last->header.sequence == sequence;
    } else if (!stream->slot_is_measured || size > CHUNK_MAX_RAW_SIZE) {
        write_slot(file, stream->number, slot->state, slot->block, slot->size);
        return;
    } else if (records_size > 0) {
        memmove(slot->block + records_size, slot->block + slot->size - stream->slot_times_size,
                stream->slot_times_size);
        struct chunk_header header = {.type = CHUNK_BLOCK,
                                      .raw_size = (uint32_t)size,
                                      .owner = stream->number,
                                      .sequence = sequence++,
                                      .records_size = (uint32_t)records_size};
        write_compressed_chunk(file, header, slot->block);
    }
    write_slot(file, stream->number, (struct slot_state){.sequence = sequence}, slot->block, 0);
}

static bool copy_chunks(FILE *file, struct trace *trace)
{
    struct chunk_index *index = &trace->source.index;
    bool copied = !index->schema.offset || copy_chunk(file, index, &index->schema);
    for (size_t i = 0; copied && i < index->pieces.count; i++)
        copied = copy_chunk(file, index, &index->pieces.items[i]);
    for (size_t number = 0; number < trace->streams.count; number++) {
        const struct stream *stream = trace->streams.items[number];
        for (size_t i = 0; copied && stream && i < stream->chunks->blocks.count; i++)
            copied = copy_chunk(file, index, &stream->chunks->blocks.items[i]);
        if (stream && stream->chunks->slot.block)
            seal_slot(file, stream);
    }
    return copied;
}

/* NULL, or why it failed. */
static const char *rewrite(struct trace *trace, const struct run_end *end)
{
    const struct chunk_index *index = &trace->source.index;
    struct trace_header header = index->header;
    header.stream_count = chunks_count_streams(index);
    header.flags |= TRACE_COMPACTED;
    if (header.header_size != sizeof header)
        return "a later release wrote it";
    /* Rewriting would remove the evidence. */
    if (chunks_are_truncated(index))
        return "it is truncated";
    if (trace->is_incomplete || chunks_have_wreckage(index))
        return "it is damaged";
    if (index->is_past_limits || index->streams.count >= READ_MAX_STREAMS)
        return "it has too many streams";
    uint64_t now = ticks_now(&header);
    uint64_t last = read_stream_ends(trace);

    struct replacement replacement;
    if (!replacement_begin(&replacement, trace->path))
        return strerror(errno);
    FILE *file = replacement.file;
    fwrite(&header, sizeof header, 1, file);
    if (!copy_chunks(file, trace)) {
        replacement_discard(&replacement);
        return "it changed meanwhile";
    }
    if (end) {
        write_run_end_stream(file, (uint32_t)index->streams.count, end,
                             now > last ? now : last + 1);
        header.stream_count++;
    }
    header.written_end = (uint64_t)ftello(file);
    if (fseeko(file, 0, SEEK_SET) != 0) {
        replacement_discard(&replacement);
        return strerror(errno);
    }
    fwrite(&header, sizeof header, 1, file);
    return replacement_commit(&replacement, index->file) ? NULL : strerror(errno);
}

enum compact_result compact_trace(const char *path, const struct run_end *end)
{
    struct trace *trace = trace_open(path, TRACE_SILENT);
    if (!trace)
        return COMPACT_FAILED;
    bool is_live = trace->source.index.live;
    const char *failure = is_live ? NULL : rewrite(trace, end);
    if (failure)
        fprintf(stderr, "cltrace: %s: not compacted (%s); it can be read as it is\n", path,
                failure);
    trace_close(trace);
    if (is_live)
        return COMPACT_STILL_WRITTEN;
    return failure ? COMPACT_FAILED : COMPACT_DONE;
}
