#include "shim/record/stream.h"

#include <string.h>

#include "shim/annotations.h"
#include "shim/record/compressor.h"
#include "shim/record/file.h"
#include "shim/session.h"

/* Most threads make few calls, so a stream starts small and grows when it first fills. */
enum { FIRST_SLOT_SIZE = 16 * 1024 };

enum { PERIODIC_RATIO = 25 };

static struct pool streams;
static _Atomic uint32_t next_number;

void stream_put_state(struct stream *stream, enum state_kind kind, const uint64_t *numbers,
                      size_t count)
{
    uint8_t *size = varint_put(stream->next_record, kind << RECORD_CLASS_BITS | RECORD_STATE);
    uint8_t *out = size + 1;
    for (size_t i = 0; i < count; i++)
        out = varint_put(out, numbers[i]);
    *size = (uint8_t)(out - size - 1);
    stream->next_record = out;
}

static void use_slot(struct stream *stream, struct chunk_header *slot, size_t size)
{
    stream->slot = (struct slot_state *)(slot + 1);
    stream->records = (uint8_t *)(stream->slot + 1);
    stream->slot_end = (uint8_t *)slot + size;
}

static void begin_block(struct stream *stream)
{
    stream->next_record = stream->records;
    stream->last_time = stream->slot_end;
    stream->last_ticks = file_header->start_ticks;
    stream->fp = (uint64_t)NOT_DEFINED;
    stream->noise_size = 0;
    stream->block_is_lasting = false;
    stream->changes.recent.count = 0;
    memset(stream->series, 0, sizeof stream->series);
    stream_put_state(stream, STATE_BLOCK, &stream->calls, 1);
}

static void introduce(struct stream *stream, const struct thread *thread)
{
    const uint64_t numbers[] = {thread->number, thread->system_id, thread->depth};
    stream_put_state(stream, STATE_THREAD, numbers, COUNT_OF(numbers));
}

static enum texture texture_of_records(const struct stream *stream)
{
    if (!stream->is_periodic)
        return TEXTURE_IRREGULAR;
    bool has_noise = stream->noise_size > stream->slot->records_size / PERIODIC_RATIO;
    return has_noise ? TEXTURE_PERIODIC_AND_NOISE : TEXTURE_PERIODIC;
}

static void write_block(struct stream *stream)
{
    struct compressor *compressor = stream->compressor;
    if (!compressor || file_header->write_error)
        return;
    struct chunk_header *block =
        compressor_begin(compressor, CHUNK_BLOCK, stream->number, stream->sequence);
    block->records_size = stream->slot->records_size;
    enum texture texture = texture_of_records(stream);
    if (!compressor_add(compressor, stream->records, block->records_size, texture))
        return;
    stream->is_periodic = block->size < block->records_size / PERIODIC_RATIO + stream->noise_size;
    if (compressor_add(compressor, stream->last_time,
                       (size_t)(stream->slot_end - stream->last_time),
                       texture == TEXTURE_PERIODIC_AND_NOISE ? TEXTURE_VERBATIM : TEXTURE_NOISE))
        file_write_chunk(block, stream->block_is_lasting ? RANK_LASTING : RANK_ORDINARY);
}

/* In this order, a kill at any point leaves the block in the file once or twice, never torn. */
static void seal(void *argument)
{
    struct stream *stream = argument;
    write_block(stream);
    __atomic_store_n(&stream->slot->records_size, 0, __ATOMIC_SEQ_CST);
    __atomic_store_n(&stream->slot->sequence, stream->sequence + 1, __ATOMIC_SEQ_CST);
    stream->sequence++;
    if (stream->sequence == 1) {
        /* The old slot stays a number behind, so that a reader prefers the new one. */
        struct chunk_header *larger =
            file_add_slot(stream->number, stream->sequence, FILE_MAX_SLOT_SIZE, RANK_LASTING);
        if (larger) {
            stream->slot->sequence = 0;
            use_slot(stream, larger, FILE_MAX_SLOT_SIZE);
        }
    }
    begin_block(stream);
}

void stream_compress(struct stream *stream, void (*work)(void *), void *argument)
{
    if (!stream->compressor)
        stream->compressor = compressor_create();
    os_run_aside(work, argument, stream->aside_stack + sizeof stream->aside_stack);
}

static void add_first_slot(void *argument)
{
    struct stream *stream = argument;
    stream->number = next_number++;
    struct chunk_header *slot = file_add_slot(stream->number, 0, FIRST_SLOT_SIZE, RANK_ESSENTIAL);
    /* Only now, since a kill can stop any number of threads before they have a slot. */
    __atomic_fetch_add(&file_header->stream_count, 1, __ATOMIC_RELEASE);
    if (slot || (slot = os_allocate(FIRST_SLOT_SIZE)))
        use_slot(stream, slot, FIRST_SLOT_SIZE);
}

static struct stream *create(void)
{
    struct stream *stream = os_allocate(sizeof *stream);
    if (!stream)
        return NULL;
    os_run_aside(add_first_slot, stream, stream->aside_stack + sizeof stream->aside_stack);
    if (!stream->slot) {
        os_free(stream, sizeof *stream);
        return NULL;
    }
    stream->generation = session.generation;
    begin_block(stream);
    pool_add(&streams, &stream->pooled);
    return stream;
}

struct stream *stream_borrow(struct thread *thread)
{
    struct stream *stream = thread->stream;
    stream_take(thread);
    bool is_new_here = !stream;
    if (!stream && !(stream = pool_take(&streams)) && !(stream = create()))
        return NULL;
    if (!stream_has_room(stream)) {
        stream_compress(stream, seal, stream);
        is_new_here = true;
    }
    if (is_new_here)
        introduce(stream, thread);

    uint32_t epoch = session.epoch;
    if (stream->epoch != epoch) {
        stream->epoch = epoch;
        for (uint32_t i = 0; i < stream->context_count; i++)
            stream->contexts[i].target = NULL;
    }
    /* A stream that is always due keeps its thread off the quick path. */
    if (recording_is_paused)
        stream->refresh_due = 0;
    return stream;
}

void stream_release(struct stream *stream)
{
    if (stream && stream->generation == session.generation)
        pool_give_back(&streams, &stream->pooled);
}

void streams_forget(void)
{
    streams.first = NULL;
    streams.idle_count = 0;
    next_number = 0;
}
