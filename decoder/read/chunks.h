/* The index of a trace file: where its intact chunks lie, and a copy of each stream's slot. */
#ifndef DECODER_READ_CHUNKS_H
#define DECODER_READ_CHUNKS_H

#include <stdbool.h>
#include <zstd.h>

#include "cltrace/format.h"
#include "decoder/read/word_map.h"
#include "decoder/support/memory.h"

struct chunk {
    uint64_t offset; /* of the payload */
    struct chunk_header header;
};

struct slot_copy {
    uint8_t *block; /* NULL for a stream without a slot */
    uint32_t size;
    struct slot_state state;
    bool cut_short; /* by the end of the file, which took its times and maybe records */
};

struct stream_chunks {
    VECTOR(struct chunk) blocks; /* by sequence number, each once */
    VECTOR(struct chunk) slots;
    struct slot_copy slot;
};

struct file_range {
    uint64_t start, end;
};

struct chunk_index {
    int file;
    struct trace_header header;
    uint64_t file_size;
    bool live;            /* the writer held its lock at the last update */
    uint64_t stray_bytes; /* outside the ring, neither zero nor part of a chunk */
    uint64_t slot_memory;
    bool is_past_limits;
    struct chunk schema;                    /* its offset is 0 if there is none */
    VECTOR(struct stream_chunks *) streams; /* by number; NULL for one without chunks */
    VECTOR(struct chunk) pieces;            /* of blobs */
    struct word_map piece_positions;

    uint64_t scanned_end;
    VECTOR(struct file_range) holes; /* which a live writer may yet fill */
    uint8_t *window;
    size_t window_size;
    struct file_range in_window;
    ZSTD_DCtx *decompressor;
};

/* Takes over the descriptor. */
void chunks_open(struct chunk_index *index, int file, const struct trace_header *header);
void chunks_close(struct chunk_index *index);
/* Catches up with a live writer. Slot copies may move. */
void chunks_update(struct chunk_index *index);

const struct chunk *chunks_find_piece(const struct chunk_index *index, uint64_t hash,
                                      uint32_t sequence);
/* The compressed bytes, valid until the index is next used. NULL if the file has changed there. */
const uint8_t *chunks_read_payload(struct chunk_index *index, const struct chunk *chunk);
/* Fills `raw`, which has room for the chunk's raw size. */
bool chunks_decompress(struct chunk_index *index, const struct chunk *chunk, uint8_t *raw);

static inline uint64_t chunk_padded_size(uint64_t size)
{
    return (size + CHUNK_ALIGNMENT - 1) / CHUNK_ALIGNMENT * CHUNK_ALIGNMENT;
}

static inline bool chunks_are_truncated(const struct chunk_index *index)
{
    return index->file_size < index->header.written_end;
}

/* More than a kill can leave of a slot being set up: the remains of a chunk without its header. */
static inline bool chunks_have_wreckage(const struct chunk_index *index)
{
    return index->stray_bytes > sizeof(struct chunk_header) + sizeof(struct slot_state);
}

/* Those that ever had a slot, whether or not anything is left of them. */
uint32_t chunks_count_streams(const struct chunk_index *index);
bool chunks_lack_a_stream(const struct chunk_index *index);

#endif
