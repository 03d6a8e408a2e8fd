#include "decoder/read/chunks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "decoder/read/cursor.h"
#include "decoder/read/file.h"
#include "decoder/read/header.h"
#include "decoder/read/read_limits.h"

enum { READ_AHEAD = 16 << 10, SLOT_COPY_TRIES = 100 };

/* NULL where the file ends too soon. */
static const uint8_t *view(struct chunk_index *index, uint64_t offset, size_t size)
{
    if (offset + size > index->file_size)
        return NULL;
    if (offset < index->in_window.start || offset + size > index->in_window.end) {
        if (size + READ_AHEAD > index->window_size) {
            index->window_size = 2 * size + READ_AHEAD;
            index->window = reallocate(index->window, index->window_size, 1);
        }
        size_t count = file_read_at(index->file, offset, index->window, size + READ_AHEAD);
        index->in_window = (struct file_range){offset, offset + count};
        if (count < size)
            return NULL;
    }
    return index->window + (offset - index->in_window.start);
}

const uint8_t *chunks_read_payload(struct chunk_index *index, const struct chunk *chunk)
{
    const uint8_t *payload = view(index, chunk->offset, chunk->header.size);
    if (payload && trace_checksum(payload, chunk->header.size) == chunk->header.payload_checksum)
        return payload;
    return NULL;
}

bool chunks_decompress(struct chunk_index *index, const struct chunk *chunk, uint8_t *raw)
{
    const struct chunk_header *header = &chunk->header;
    const uint8_t *payload = chunks_read_payload(index, chunk);
    return payload && ZSTD_decompressDCtx(index->decompressor, raw, header->raw_size, payload,
                                          header->size) == header->raw_size;
}

static uint64_t piece_key(uint64_t hash, uint32_t sequence)
{
    return hash + sequence;
}

const struct chunk *chunks_find_piece(const struct chunk_index *index, uint64_t hash,
                                      uint32_t sequence)
{
    uint64_t number = word_map_get(&index->piece_positions, piece_key(hash, sequence));
    const struct chunk *piece = number ? &index->pieces.items[number - 1] : NULL;
    return piece && piece->header.owner == hash ? piece : NULL;
}

static void add_piece(struct chunk_index *index, const struct chunk *chunk)
{
    uint64_t key = piece_key(chunk->header.owner, chunk->header.sequence);
    uint64_t number = word_map_get(&index->piece_positions, key);
    if (number) {
        index->pieces.items[number - 1] = *chunk;
        return;
    }
    *VECTOR_PUSH(index->pieces) = *chunk;
    word_map_set(&index->piece_positions, key, index->pieces.count);
}

static void add_to_stream(struct chunk_index *index, const struct chunk *chunk)
{
    if (chunk->header.owner >= READ_MAX_STREAMS) {
        index->is_past_limits = true;
        return;
    }
    while (index->streams.count <= chunk->header.owner)
        *VECTOR_PUSH(index->streams) = NULL;
    struct stream_chunks **stream = &index->streams.items[chunk->header.owner];
    if (!*stream)
        *stream = allocate(1, sizeof **stream);
    if (chunk->header.type == CHUNK_BLOCK) {
        *VECTOR_PUSH((*stream)->blocks) = *chunk;
        return;
    }
    size_t count = (*stream)->slots.count;
    if (count == 0 || (*stream)->slots.items[count - 1].offset < chunk->offset)
        *VECTOR_PUSH((*stream)->slots) = *chunk;
}

static void add_chunk(struct chunk_index *index, const struct chunk *chunk)
{
    uint32_t type = chunk->header.type;
    if (type == CHUNK_SCHEMA)
        index->schema = *chunk;
    else if (type == CHUNK_BLOB)
        add_piece(index, chunk);
    else if (type == CHUNK_SLOT || type == CHUNK_BLOCK)
        add_to_stream(index, chunk);
}

static bool is_valid_header(const struct chunk_header *header)
{
    return header->magic == CHUNK_MAGIC &&
           header->checksum == trace_checksum(header, offsetof(struct chunk_header, checksum)) &&
           header->size <= CHUNK_MAX_SIZE &&
           (header->type == CHUNK_SLOT ? header->size >= sizeof(struct slot_state)
                                       : header->raw_size <= CHUNK_MAX_RAW_SIZE);
}

static void add_hole(struct chunk_index *index, uint64_t start, uint64_t end)
{
    if (index->live && start < end)
        *VECTOR_PUSH(index->holes) = (struct file_range){start, end};
}

/* Returns the end of the last whole chunk. */
static uint64_t scan(struct chunk_index *index, struct file_range range)
{
    /* Looking inside every broken chunk could read the same bytes without end. */
    uint64_t allowance = 4 * (range.end - range.start + CHUNK_MAX_SIZE);
    uint64_t whole_end = range.start;
    uint64_t broken_end = 0;
    struct chunk chunk;
    for (uint64_t offset = range.start; offset < range.end;) {
        const uint8_t *bytes = view(index, offset, sizeof chunk.header);
        if (!bytes)
            break;
        memcpy(&chunk.header, bytes, sizeof chunk.header);
        if (!is_valid_header(&chunk.header)) {
            bool in_ring = offset - index->header.ring_start < index->header.ring_size;
            if (load_word(bytes, CHUNK_ALIGNMENT) && offset >= broken_end && !in_ring)
                index->stray_bytes += CHUNK_ALIGNMENT;
            offset += CHUNK_ALIGNMENT;
            continue;
        }
        chunk.offset = offset + sizeof chunk.header;
        uint64_t end = chunk.offset + chunk_padded_size(chunk.header.size);
        if (chunk.header.type == CHUNK_SLOT || chunks_read_payload(index, &chunk)) {
            add_chunk(index, &chunk);
            add_hole(index, whole_end, offset);
            offset = whole_end = end;
        } else if (allowance > chunk.header.size + READ_AHEAD) {
            allowance -= chunk.header.size + READ_AHEAD;
            broken_end = end;
            offset += CHUNK_ALIGNMENT;
        } else {
            offset = end;
        }
    }
    return whole_end;
}

static int compare_sequences(const void *a, const void *b)
{
    uint32_t first = ((const struct chunk *)a)->header.sequence;
    uint32_t second = ((const struct chunk *)b)->header.sequence;
    return (first > second) - (first < second);
}

static void sort_blocks(struct stream_chunks *stream)
{
    struct chunk *blocks = stream->blocks.items;
    if (!blocks)
        return;
    qsort(blocks, stream->blocks.count, sizeof *blocks, compare_sequences);
    size_t kept = 1;
    for (size_t i = 1; i < stream->blocks.count; i++) {
        if (blocks[i].header.sequence != blocks[kept - 1].header.sequence)
            blocks[kept++] = blocks[i];
    }
    stream->blocks.count = kept;
}

static void scan_what_is_new(struct chunk_index *index)
{
    /* The header comes first, or a growing file would seem shorter than it claims. */
    struct trace_header header;
    if (header_read(index->file, &header) == HEADER_INTACT && header.run_id == index->header.run_id)
        index->header = header;
    index->file_size = file_size(index->file);
    index->in_window = (struct file_range){0};

    struct file_range *holes = index->holes.items;
    size_t hole_count = index->holes.count;
    memset(&index->holes, 0, sizeof index->holes);
    for (size_t i = 0; i < hole_count; i++)
        add_hole(index, scan(index, holes[i]), holes[i].end);
    free(holes);
    if (index->scanned_end < index->file_size)
        index->scanned_end = scan(index, (struct file_range){index->scanned_end, index->file_size});
}

/* The ring is the one place where chunks appear over others. */
static void scan_ring_again(struct chunk_index *index)
{
    uint64_t start = index->header.ring_start;
    uint64_t size = index->header.ring_size;
    if (start % CHUNK_ALIGNMENT || start > index->file_size || size > index->file_size)
        return;
    size_t hole_count = index->holes.count;
    scan(index, (struct file_range){start, start + size});
    index->holes.count = hole_count;
}

static bool read_slot_state(const struct chunk_index *index, const struct chunk *slot,
                            struct slot_state *state)
{
    return file_read_at(index->file, slot->offset, state, sizeof *state) == sizeof *state &&
           state->records_size <= slot->header.size - sizeof *state;
}

static bool is_later(struct slot_state state, struct slot_state other)
{
    return state.sequence != other.sequence ? state.sequence > other.sequence
                                            : state.records_size > other.records_size;
}

/* False if the writer moved on to its next block meanwhile. */
static bool try_to_copy_slot(struct chunk_index *index, const struct chunk *slot,
                             struct slot_copy *kept)
{
    struct slot_copy copy = {.size = slot->header.size - (uint32_t)sizeof copy.state};
    if (!read_slot_state(index, slot, &copy.state) ||
        (kept->block && !is_later(copy.state, kept->state)))
        return true;
    if (index->slot_memory + copy.size > READ_MAX_STREAM_MEMORY) {
        index->is_past_limits = true;
        return true;
    }
    copy.block = allocate(copy.size, 1);
    size_t count =
        file_read_at(index->file, slot->offset + sizeof copy.state, copy.block, copy.size);
    struct slot_state after;
    if (!read_slot_state(index, slot, &after) || after.sequence != copy.state.sequence ||
        after.records_size < copy.state.records_size) {
        free(copy.block);
        return false;
    }
    if (count < copy.size) {
        copy.cut_short = true;
        if (count < copy.state.records_size)
            copy.state.records_size = (uint32_t)count;
        memset(copy.block + copy.state.records_size, 0, count - copy.state.records_size);
    }
    index->slot_memory = index->slot_memory - kept->size + copy.size;
    free(kept->block);
    *kept = copy;
    return true;
}

static void copy_slot(struct chunk_index *index, struct stream_chunks *stream)
{
    for (size_t i = 0; i < stream->slots.count; i++) {
        for (unsigned tries = 0; tries < SLOT_COPY_TRIES; tries++) {
            if (try_to_copy_slot(index, &stream->slots.items[i], &stream->slot))
                break;
        }
    }
}

void chunks_update(struct chunk_index *index)
{
    bool was_live = index->live;
    index->live = file_has_writer(index->file);
    index->stray_bytes = 0;
    scan_what_is_new(index);
    for (size_t i = 0; i < index->streams.count; i++) {
        if (index->streams.items[i])
            copy_slot(index, index->streams.items[i]);
    }
    /* Whatever the copied slots come after or refer to was written before they were copied. */
    if (index->live)
        scan_what_is_new(index);
    if (index->live || was_live)
        scan_ring_again(index);
    for (size_t i = 0; i < index->streams.count; i++) {
        if (index->streams.items[i])
            sort_blocks(index->streams.items[i]);
    }
}

static uint32_t count_streams_found(const struct chunk_index *index)
{
    uint32_t found = 0;
    for (size_t i = 0; i < index->streams.count; i++)
        found += index->streams.items[i] != NULL;
    return found;
}

uint32_t chunks_count_streams(const struct chunk_index *index)
{
    uint32_t found = count_streams_found(index);
    return found > index->header.stream_count ? found : index->header.stream_count;
}

bool chunks_lack_a_stream(const struct chunk_index *index)
{
    return count_streams_found(index) < index->header.stream_count;
}

void chunks_open(struct chunk_index *index, int file, const struct trace_header *header)
{
    *index = (struct chunk_index){
        .file = file,
        .header = *header,
        .scanned_end = header->header_size,
        .decompressor = ZSTD_createDCtx(),
    };
    word_map_init(&index->piece_positions);
    chunks_update(index);
}

void chunks_close(struct chunk_index *index)
{
    for (size_t i = 0; i < index->streams.count; i++) {
        struct stream_chunks *stream = index->streams.items[i];
        if (stream) {
            free(stream->blocks.items);
            free(stream->slots.items);
            free(stream->slot.block);
            free(stream);
        }
    }
    free(index->streams.items);
    free(index->pieces.items);
    free(index->holes.items);
    free(index->window);
    word_map_free(&index->piece_positions);
    ZSTD_freeDCtx(index->decompressor);
    close(index->file);
}
