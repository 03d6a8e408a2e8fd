#include "shim/record/blob.h"

#include "cltrace/hash.h"
#include "shim/record/compressor.h"
#include "shim/record/file.h"

enum { KNOWN_BUCKETS = 1 << 14, BUCKET_SIZE = 8 };

/* A cache: a blob that has been pushed out is merely written again. */
static _Atomic uint64_t known[KNOWN_BUCKETS][BUCKET_SIZE];
static atomic_bool any_known;

static bool is_known(uint64_t hash)
{
    for (size_t i = 0; i < BUCKET_SIZE; i++) {
        if (known[hash % KNOWN_BUCKETS][i] == hash)
            return hash != 0;
    }
    return false;
}

static void remember(uint64_t hash)
{
    _Atomic uint64_t *bucket = known[hash % KNOWN_BUCKETS];
    size_t i = 0;
    while (i < BUCKET_SIZE && bucket[i])
        i++;
    any_known = true;
    bucket[i < BUCKET_SIZE ? i : hash / KNOWN_BUCKETS % BUCKET_SIZE] = hash;
}

void blobs_forget(void)
{
    if (atomic_exchange(&any_known, false))
        memset((void *)known, 0, sizeof known);
}

struct piece {
    struct stream *stream;
    uint64_t hash;
    uint32_t number;
    const uint8_t *bytes;
    size_t size;
    enum chunk_fate fate;
};

static void write_piece(void *argument)
{
    struct piece *piece = argument;
    struct compressor *compressor = piece->stream->compressor;
    piece->fate = CHUNK_DROPPED;
    if (!compressor)
        return;
    struct chunk_header *chunk =
        compressor_begin(compressor, CHUNK_BLOB, piece->hash, piece->number);
    if (compressor_add(compressor, piece->bytes, piece->size, TEXTURE_BULK))
        piece->fate = file_write_chunk(chunk, RANK_ORDINARY);
}

bool blob_store_pieces(struct stream *stream, uint64_t hash, size_t size, blob_source *source,
                       void *state)
{
    if (is_known(hash))
        return true;
    if (file_header->write_error || !file_has_room_for(size))
        return false;
    struct piece piece = {.stream = stream, .hash = hash};
    bool lasts = true;
    for (size_t done = 0; done < size; done += piece.size, piece.number++) {
        piece.size = size - done < CHUNK_MAX_RAW_SIZE ? size - done : CHUNK_MAX_RAW_SIZE;
        piece.bytes = source(state, done, piece.size);
        stream_compress(stream, write_piece, &piece);
        if (piece.fate == CHUNK_DROPPED)
            return false;
        lasts &= piece.fate == CHUNK_KEPT;
    }
    if (lasts)
        remember(hash);
    return true;
}

static const uint8_t *piece_in_place(void *bytes, size_t position, size_t size)
{
    (void)size;
    return (const uint8_t *)bytes + position;
}

bool blob_store(struct stream *stream, const void *bytes, size_t size, uint64_t *hash)
{
    *hash = trace_hash(bytes, size);
    return blob_store_pieces(stream, *hash, size, piece_in_place, (void *)bytes);
}
