#include "shim/act/capture_data.h"

#include "cltrace/hash.h"
#include "shim/record/blob.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"

static bool has_gaps(const struct region *region)
{
    return region_span(region) != region_size(region);
}

static bool is_readable(struct thread *thread, const struct region *region)
{
    if (region_size(region) == 0 || region_size(region) > PTRDIFF_MAX)
        return false;
    if (!has_gaps(region))
        return peek_is_readable(thread, (uintptr_t)region->start, (size_t)region_size(region));
    for (uint64_t row = 0; row < region_row_count(region); row++) {
        if (!peek_is_readable(thread, region_row(region, row), (size_t)region->row_size))
            return false;
    }
    return true;
}

struct gathering {
    const struct region *region;
    XXH3_state_t hash;
    uint8_t piece[CHUNK_MAX_RAW_SIZE];
};

static const uint8_t *gather(void *state, size_t position, size_t size)
{
    struct gathering *gathering = state;
    for (size_t done = 0, run; done < size; done += run) {
        run = size - done;
        uintptr_t from = region_run(gathering->region, position + done, &run);
        peek_copy(gathering->piece + done, from, run);
    }
    return gathering->piece;
}

static bool store_rows(struct stream *stream, const struct region *region, uint64_t *hash)
{
    struct gathering *gathering = os_allocate(sizeof *gathering);
    if (!gathering)
        return false;
    gathering->region = region;
    XXH3_64bits_reset(&gathering->hash);
    for (uint64_t row = 0; row < region_row_count(region); row++)
        XXH3_64bits_update(&gathering->hash, (const void *)region_row(region, row),
                           (size_t)region->row_size);
    *hash = XXH3_64bits_digest(&gathering->hash);
    bool stored = blob_store_pieces(stream, *hash, (size_t)region_size(region), gather, gathering);
    os_free(gathering, sizeof *gathering);
    return stored;
}

void capture_store(struct thread *thread, const struct region *region)
{
    struct stream *stream = is_readable(thread, region) ? stream_borrow(thread) : NULL;
    if (!stream)
        return;
    uint64_t hash, size = region_size(region);
    bool stored = has_gaps(region) ? store_rows(stream, region, &hash)
                                   : blob_store(stream, (const void *)(uintptr_t)region->start,
                                                (size_t)size, &hash);
    stream_give_back(thread, stream);
    NOTE_WRITE(host_data, [FIELD_host_data_address] = field_number(region->start),
               [FIELD_host_data_size] = field_number(size),
               [FIELD_host_data_hash] = field_number(stored ? hash : 0));
}

void capture_hash(struct thread *thread, const struct region *region)
{
    if (is_readable(thread, region))
        NOTE_WRITE(read_back, [FIELD_read_back_address] = field_number(region->start),
                   [FIELD_read_back_size] = field_number(region_size(region)),
                   [FIELD_read_back_hash] = field_number(region_hash(region)));
}
