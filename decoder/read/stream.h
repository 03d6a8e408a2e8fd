/* A place in one stream. It walks the blocks, applies state records, notices what is missing, and
 * stops before each timed record so that streams can be merged. */
#ifndef DECODER_READ_STREAM_H
#define DECODER_READ_STREAM_H

#include "decoder/read/cursor.h"
#include "decoder/read/schema.h"
#include "decoder/read/trace.h"

struct context {
    const struct signature *signature;
    uint64_t site, result;
    struct passed {
        uint64_t word;
        struct handle handle;
    } passed[API_MAX_PARAMS];
    uint64_t handles_version; /* of the names that `passed` holds; 0 for none */
    uint64_t contents[API_MAX_PARAMS][CONTENT_DELTA_WORDS];
};

/* What a trace's streams share. */
struct stream_source {
    struct chunk_index index;
    struct schema schema;
    bool follows;
    uint64_t memory;     /* that the streams hold */
    uint64_t bytes_read; /* of blocks and slots */
};

struct stream {
    /* The next timed record, if `has_record`: `records` stands just after its first varint. */
    bool has_record;
    uint64_t tag;
    uint64_t ticks;
    struct cursor records;

    /* A gap comes before that record, just after the last one that was read. */
    bool has_gap;
    struct gap gap;
    uint32_t thread_before_gap;
    uint64_t ticks_before_gap;

    uint32_t thread;
    bool thread_is_new; /* a thread record came since the last timed one */
    uint8_t thread_depth;
    size_t thread_position; /* for the reader's use */
    uint64_t fp;
    struct cursor stack;
    const uint8_t *stack_record;
    uint64_t calls;
    VECTOR(struct context *) contexts;
    struct recent_words *recent; /* comes with the first context */
    uint64_t series[FIELD_SERIES_COUNT];

    struct stream_source *source;
    const struct stream_chunks *chunks;
    uint32_t number;
    uint64_t sequence; /* of the current block, or the next if none is loaded */
    enum { BLOCK_NONE, BLOCK_WHOLE, BLOCK_GROWING, BLOCK_PAUSED, BLOCK_LAST_READ } block_state;
    const uint8_t *block, *block_end;
    const uint8_t *times; /* just past the next time's first byte */
    uint64_t block_ticks;
    size_t paused_records_size, paused_times_size;
    uint8_t *buffer;
    size_t buffer_size;
    size_t slot_times_size; /* known once the slot has been read to its end without damage */
    bool slot_is_measured;
};

struct stream *stream_open(struct stream_source *source, uint32_t number);
void stream_close(struct stream *stream);
/* Moves to the next timed record. Without one, try again after chunks_update. */
void stream_advance(struct stream *stream);
/* Gives up the rest of the block as damaged. */
void stream_abandon_block(struct stream *stream);
/* The likeliest reason why a chunk is not in the file. */
enum gap_cause cause_of_missing_chunk(const struct chunk_index *index);

static inline enum record_class stream_record_class(const struct stream *stream)
{
    return (enum record_class)(stream->tag & ((1U << RECORD_CLASS_BITS) - 1));
}

static inline unsigned take_changed_mask(struct cursor *cursor, unsigned param_count)
{
    unsigned mask = param_count > 0 ? take_byte(cursor) : 0;
    return param_count > 8 ? mask | (unsigned)take_byte(cursor) << 8 : mask;
}

/* That of the next enter or return record; NULL if it was never defined. */
static inline struct context *stream_context(const struct stream *stream)
{
    uint64_t number = stream->tag >> RECORD_CLASS_BITS;
    return number < stream->contexts.count ? stream->contexts.items[number] : NULL;
}

static inline bool stream_take_time(struct stream *stream)
{
    const uint8_t *times = stream->times;
    if (times <= stream->records.end)
        return false;
    uint64_t byte = *--times;
    uint64_t ticks = byte & 0x7f;
    for (unsigned shift = 7; __builtin_expect(byte >= 0x80, 0); shift += 7) {
        if (shift >= 64 || times <= stream->records.end)
            return false;
        byte = *--times;
        ticks |= (byte & 0x7f) << shift;
    }
    stream->times = times;
    stream->block_ticks += ticks;
    /* Two cores' counters can disagree, but a stream's order is certain. */
    if (stream->block_ticks > stream->ticks && stream->block_ticks <= INT64_MAX)
        stream->ticks = stream->block_ticks;
    return true;
}

/* stream_advance for nearly every record: a timed one with a one-byte tag follows, in a whole
 * block. False, without moving, for anything else. */
static inline bool stream_step(struct stream *stream)
{
    const uint8_t *record = stream->records.at;
    if (record == stream->records.end || *record >= 0x80 || stream->block_state != BLOCK_WHOLE)
        return false;
    stream->tag = *record;
    if (stream_record_class(stream) == RECORD_STATE || !stream_take_time(stream))
        return false;
    stream->records.at = record + 1;
    return true;
}

#endif
