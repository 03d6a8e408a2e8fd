#include "decoder/read/stream.h"

#include <stdlib.h>

#include "decoder/read/read_limits.h"

enum gap_cause cause_of_missing_chunk(const struct chunk_index *index)
{
    if (chunks_are_truncated(index))
        return GAP_TRUNCATED;
    if (index->header.ring_size)
        return GAP_MAX_SIZE;
    return index->header.write_error ? GAP_NOT_WRITTEN : GAP_DAMAGED;
}

static void open_gap(struct stream *stream, enum gap_cause cause)
{
    if (stream->has_gap)
        return;
    stream->has_gap = true;
    stream->gap = (struct gap){.cause = cause};
    stream->thread_before_gap = stream->thread;
    stream->ticks_before_gap = stream->ticks;
}

static bool reserve_memory(struct stream *stream, size_t size)
{
    struct stream_source *source = stream->source;
    if (source->memory + size > READ_MAX_STREAM_MEMORY) {
        source->index.is_past_limits = true;
        return false;
    }
    source->memory += size;
    return true;
}

static void free_buffer(struct stream *stream)
{
    free(stream->buffer);
    stream->source->memory -= stream->buffer_size;
    stream->buffer = NULL;
    stream->buffer_size = 0;
}

static void leave_block(struct stream *stream)
{
    stream->block_state = BLOCK_NONE;
    stream->sequence++;
    if (stream->recent)
        stream->recent->count = 0;
    memset(stream->series, 0, sizeof stream->series);
    stream->records = (struct cursor){0};
    stream->stack = (struct cursor){0};
}

static bool is_in_slot(const struct stream *stream)
{
    return stream->block && stream->block == stream->chunks->slot.block;
}

void stream_abandon_block(struct stream *stream)
{
    bool is_cut = is_in_slot(stream) && stream->chunks->slot.cut_short;
    open_gap(stream, is_cut ? GAP_TRUNCATED : GAP_DAMAGED);
    leave_block(stream);
}

/* A block that was paused goes on where it stood. */
static void enter_block(struct stream *stream, const uint8_t *block, size_t size,
                        size_t records_size)
{
    bool resumes = stream->block_state == BLOCK_PAUSED;
    size_t records_done = resumes ? stream->paused_records_size : 0;
    size_t times_done = resumes ? stream->paused_times_size : 0;
    stream->block = block;
    stream->block_end = block + size;
    stream->block_state = BLOCK_WHOLE;
    if (records_done > records_size || records_size + times_done > size) {
        stream_abandon_block(stream);
        return;
    }
    stream->records = (struct cursor){block + records_done, block + records_size, false};
    stream->times = stream->block_end - times_done;
    if (!resumes)
        stream->block_ticks = 0;
}

static void load_block(struct stream *stream, const struct chunk *chunk)
{
    struct stream_source *source = stream->source;
    size_t size = chunk->header.raw_size;
    if (size > stream->buffer_size || !stream->buffer) {
        free_buffer(stream);
        if (reserve_memory(stream, size)) {
            stream->buffer = reallocate(NULL, size, 1);
            stream->buffer_size = size;
        }
    }
    source->bytes_read += chunk->header.size;
    if (stream->buffer && chunk->header.records_size <= size &&
        chunks_decompress(&source->index, chunk, stream->buffer)) {
        enter_block(stream, stream->buffer, size, chunk->header.records_size);
    } else {
        /* A live writer's ring can overwrite a block that has been indexed. */
        bool was_live = source->index.live || source->follows;
        open_gap(stream, was_live ? cause_of_missing_chunk(&source->index) : GAP_DAMAGED);
        leave_block(stream);
    }
}

static void load_slot(struct stream *stream)
{
    const struct slot_copy *slot = &stream->chunks->slot;
    free_buffer(stream);
    stream->source->bytes_read += slot->size;
    enter_block(stream, slot->block, slot->size, slot->state.records_size);
    if (stream->block_state == BLOCK_WHOLE && stream->source->index.live)
        stream->block_state = BLOCK_GROWING;
}

/* The first whole block from this sequence number on, or NULL. */
static const struct chunk *find_block(const struct stream_chunks *chunks, uint64_t sequence)
{
    size_t low = 0;
    size_t high = chunks->blocks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (chunks->blocks.items[middle].header.sequence < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return low < chunks->blocks.count ? &chunks->blocks.items[low] : NULL;
}

/* Only a slot shows that no block follows. */
static void end_stream(struct stream *stream)
{
    const struct slot_copy *slot = &stream->chunks->slot;
    const struct chunk_index *index = &stream->source->index;
    bool may_be_outgrown =
        !stream->slot_is_measured && (chunks_are_truncated(index) || chunks_have_wreckage(index));
    if (!slot->block || slot->cut_short || may_be_outgrown ||
        slot->state.sequence + UINT64_C(1) < stream->sequence) {
        enum gap_cause cause = cause_of_missing_chunk(index);
        open_gap(stream, cause == GAP_MAX_SIZE ? GAP_DAMAGED : cause);
    }
    stream->block_state = BLOCK_LAST_READ;
    free_buffer(stream);
}

/* False when there is no more to read, for now or for good. */
static bool load_next_block(struct stream *stream)
{
    const struct chunk_index *index = &stream->source->index;
    const struct slot_copy *slot = &stream->chunks->slot;
    const struct chunk *block = find_block(stream->chunks, stream->sequence);
    bool slot_is_ahead = slot->block && slot->state.sequence >= stream->sequence;
    /* While the writer lives, only what precedes the slot's copy is sure to be in the index. */
    if (index->live &&
        (!slot_is_ahead || (block && block->header.sequence >= slot->state.sequence)))
        block = NULL;
    if (block && slot_is_ahead && slot->state.sequence < block->header.sequence)
        block = NULL;
    if (!block && !slot_is_ahead) {
        if (!index->live)
            end_stream(stream);
        return false;
    }
    uint32_t sequence = block ? block->header.sequence : slot->state.sequence;
    if (sequence != stream->sequence) {
        open_gap(stream, cause_of_missing_chunk(index));
        leave_block(stream);
        stream->sequence = sequence;
    }
    if (block)
        load_block(stream, block);
    else
        load_slot(stream);
    return true;
}

/* Stands before a record, to read it again from a later copy of the slot. */
static void pause_at(struct stream *stream, const uint8_t *record)
{
    stream->paused_records_size = (size_t)(record - stream->block);
    stream->paused_times_size = (size_t)(stream->block_end - stream->times);
    stream->block_state = BLOCK_PAUSED;
    stream->records = (struct cursor){0};
    stream->stack = (struct cursor){0};
}

static bool find_more_records(struct stream *stream)
{
    if (stream->block_state == BLOCK_GROWING) {
        pause_at(stream, stream->stack.at ? stream->stack_record : stream->records.at);
        return false;
    }
    if (stream->block_state == BLOCK_WHOLE) {
        if (is_in_slot(stream)) {
            stream->slot_is_measured = true;
            stream->slot_times_size = (size_t)(stream->block_end - stream->times);
        }
        leave_block(stream);
    }
    return stream->block_state != BLOCK_LAST_READ && load_next_block(stream);
}

static void count_lost_calls(struct stream *stream, uint64_t calls_before)
{
    if (calls_before > stream->calls) {
        open_gap(stream, cause_of_missing_chunk(&stream->source->index));
        stream->gap.calls += calls_before - stream->calls;
    }
    stream->calls = calls_before;
}

static bool set_thread(struct stream *stream, struct cursor *body)
{
    uint64_t thread = take_varint(body);
    take_varint(body);
    uint64_t depth = take_varint(body);
    if (body->failed || thread > UINT32_MAX || depth > TRACE_MAX_DEPTH)
        return false;
    stream->thread = (uint32_t)thread;
    stream->thread_depth = (uint8_t)depth;
    stream->thread_is_new = true;
    return true;
}

static bool define_context(struct stream *stream, struct cursor *body)
{
    const struct schema *schema = &stream->source->schema;
    uint64_t number = take_varint(body);
    uint64_t function = take_varint(body);
    uint64_t site = take_varint(body);
    if (body->failed || number >= TRACE_MAX_CONTEXTS || function >= schema->signatures.count ||
        !schema->signatures.items[function].function)
        return false;
    if (!stream->recent) {
        if (!reserve_memory(stream, sizeof *stream->recent))
            return false;
        stream->recent = allocate(1, sizeof *stream->recent);
    }
    while (stream->contexts.count <= number)
        *VECTOR_PUSH(stream->contexts) = NULL;
    struct context **context = &stream->contexts.items[number];
    if (!*context) {
        if (!reserve_memory(stream, sizeof **context))
            return false;
        *context = allocate(1, sizeof **context);
    }
    **context = (struct context){.signature = &schema->signatures.items[function], .site = site};
    return true;
}

static bool apply_state(struct stream *stream, const uint8_t *record)
{
    struct cursor body = take_span(&stream->records, take_varint(&stream->records));
    if (body.failed)
        return false;
    switch (stream->tag >> RECORD_CLASS_BITS) {
    case STATE_BLOCK:
        count_lost_calls(stream, take_varint(&body));
        break;
    case STATE_THREAD:
        return set_thread(stream, &body);
    case STATE_FP:
        stream->fp = take_varint(&body);
        break;
    case STATE_CONTEXT:
        return define_context(stream, &body);
    case STATE_STACK:
        stream->stack = body;
        stream->stack_record = record;
        break;
    default:
        break;
    }
    return !body.failed;
}

/* A follower waits for the contents, which the writer publishes a moment after the deltas. */
static bool awaits_contents(const struct stream *stream)
{
    const struct context *context = stream_context(stream);
    if (!stream->source->follows || stream_record_class(stream) != RECORD_ENTER || !context)
        return false;
    struct cursor ahead = stream->records;
    unsigned changed = take_changed_mask(&ahead, context->signature->function->param_count);
    for (; changed; changed &= changed - 1)
        take_varint(&ahead);
    return ahead.at == ahead.end;
}

static bool find_timed_record(struct stream *stream)
{
    for (;;) {
        const uint8_t *record = stream->records.at;
        if (record == stream->records.end) {
            if (!find_more_records(stream))
                return false;
            continue;
        }
        stream->tag = take_varint(&stream->records);
        if (stream_record_class(stream) == RECORD_STATE) {
            if (!apply_state(stream, record))
                stream_abandon_block(stream);
        } else if (stream->block_state == BLOCK_GROWING && awaits_contents(stream)) {
            stream->records.at = stream->records.end = record;
        } else if (!stream->records.failed && stream_take_time(stream)) {
            return true;
        } else {
            stream_abandon_block(stream);
        }
    }
}

void stream_advance(struct stream *stream)
{
    stream->has_record = find_timed_record(stream);
}

struct stream *stream_open(struct stream_source *source, uint32_t number)
{
    struct stream *stream = allocate(1, sizeof *stream);
    stream->source = source;
    stream->chunks = source->index.streams.items[number];
    stream->number = number;
    stream->thread_is_new = true;
    return stream;
}

void stream_close(struct stream *stream)
{
    for (size_t i = 0; i < stream->contexts.count; i++)
        free(stream->contexts.items[i]);
    free(stream->contexts.items);
    free(stream->recent);
    free(stream->buffer);
    free(stream);
}
