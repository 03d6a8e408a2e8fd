#include "shim/record/file.h"

#include <stdatomic.h>

#include "cltrace/hash.h"
#include "shim/record/clock.h"
#include "shim/record/compressor.h"
#include "shim/record/output_name.h"
#include "shim/settings.h"

enum { MAX_NAME_ATTEMPTS = 1000, NO_ROOM = 0 };

struct trace_header *file_header;

static struct trace_header unsaved_header;
static char path[OS_PATH_SIZE];
static _Atomic uint64_t end, ring_used;

/* Under a size limit: half for the start, then the ring, then an eighth for later slots. */
static uint64_t ring_start(void)
{
    return settings.max_size / 2 / CHUNK_ALIGNMENT * CHUNK_ALIGNMENT;
}

static uint64_t ring_size(void)
{
    return settings.max_size / 8 * 3 / CHUNK_ALIGNMENT * CHUNK_ALIGNMENT;
}

static uint64_t reserve(uint64_t size, enum chunk_rank rank)
{
    uint64_t seen = end, offset;
    do {
        offset = seen;
        if (settings.max_size && (offset + size > ring_start() || file_header->ring_size)) {
            if (offset < ring_start() + ring_size())
                offset = ring_start() + ring_size();
            if (rank == RANK_ORDINARY ||
                (rank == RANK_LASTING && offset + size > settings.max_size))
                return NO_ROOM;
        }
    } while (!atomic_compare_exchange_weak(&end, &seen, offset + size));
    return offset;
}

static uint64_t reserve_in_ring(uint64_t size)
{
    file_header->ring_start = ring_start();
    file_header->ring_size = ring_size();
    if (size > ring_size())
        return NO_ROOM;
    uint64_t seen = ring_used, offset;
    do {
        offset = seen + size > ring_size() ? 0 : seen;
    } while (!atomic_compare_exchange_weak(&ring_used, &seen, offset + size));
    return ring_start() + offset;
}

bool file_has_room_for(uint64_t size)
{
    return !settings.max_size || size <= ring_size() / 2 || end + size <= ring_start();
}

static void give_up(enum trace_write_error error)
{
    static const char *const causes[] = {[WRITE_DISK_FULL] = "the disk is full",
                                         [WRITE_FILE_LIMIT] = "it has reached the file size limit",
                                         [WRITE_FAILED] = "a write failed"};
    uint32_t none = WRITE_OK;
    if (__atomic_compare_exchange_n(&file_header->write_error, &none, error, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        os_message("%s cannot grow: %s. It keeps what is written so far and the latest calls.",
                   path, causes[error]);
}

static bool write_at(uint64_t offset, const void *bytes, size_t size)
{
    if (file_header->write_error)
        return false;
    enum trace_write_error error = os_file_write(offset, bytes, size);
    if (error) {
        give_up(error);
        return false;
    }
    uint64_t seen = 0;
    while (seen < offset + size &&
           !__atomic_compare_exchange_n(&file_header->written_end, &seen, offset + size, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
    return true;
}

static void sign(struct chunk_header *chunk)
{
    chunk->magic = CHUNK_MAGIC;
    chunk->checksum = trace_checksum(chunk, offsetof(struct chunk_header, checksum));
}

enum chunk_fate file_write_chunk(struct chunk_header *chunk, enum chunk_rank rank)
{
    chunk->payload_checksum = trace_checksum(chunk + 1, chunk->size);
    sign(chunk);
    size_t size = sizeof *chunk + chunk->size;
    size_t padded = (size + CHUNK_ALIGNMENT - 1) / CHUNK_ALIGNMENT * CHUNK_ALIGNMENT;
    enum chunk_fate fate = CHUNK_KEPT;
    uint64_t offset = reserve(padded, rank);
    if (offset == NO_ROOM) {
        offset = reserve_in_ring(padded);
        fate = CHUNK_IN_RING;
    }
    return offset != NO_ROOM && write_at(offset, chunk, size) ? fate : CHUNK_DROPPED;
}

struct chunk_header *file_add_slot(uint32_t stream, uint32_t sequence, size_t size,
                                   enum chunk_rank rank)
{
    static char zeros[FILE_MAX_SLOT_SIZE];
    uint64_t offset = reserve(size, rank);
    /* Written out, since a store to a hole on a full disk would raise SIGBUS. */
    if (offset == NO_ROOM || !write_at(offset, zeros, size))
        return NULL;
    struct chunk_header *slot = os_file_map(offset, size);
    if (!slot) {
        give_up(WRITE_FAILED);
        return NULL;
    }
    ((struct slot_state *)(slot + 1))->sequence = sequence;
    atomic_thread_fence(memory_order_release);
    *slot = (struct chunk_header){
        .type = CHUNK_SLOT, .size = (uint32_t)(size - sizeof *slot), .owner = stream};
    sign(slot);
    return slot;
}

static bool claim_a_name(void)
{
    for (unsigned attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        if (!output_name(path, attempt)) {
            os_message("CLTRACE_OUTPUT gives too long a path; nothing is recorded");
            return false;
        }
        enum claim claim = os_file_claim(path, &unsaved_header);
        if (claim != CLAIM_TAKEN)
            return claim == CLAIM_WON;
    }
    os_message("%s and the names before it are taken; nothing is recorded", path);
    return false;
}

static void write_schema(void)
{
    struct compressor *compressor = compressor_create();
    if (!compressor)
        return;
    struct chunk_header *chunk = compressor_begin(compressor, CHUNK_SCHEMA, 0, 0);
    if (compressor_add(compressor, api_schema, api_schema_size, TEXTURE_BULK))
        file_write_chunk(chunk, RANK_ESSENTIAL);
    compressor_destroy(compressor);
}

void file_create(void)
{
    file_header = &unsaved_header;
    unsaved_header = (struct trace_header){.magic = TRACE_MAGIC,
                                           .version = TRACE_VERSION,
                                           .header_size = sizeof unsaved_header,
                                           .pointer_size = sizeof(void *),
                                           .arch = ARCH_ID,
                                           .os = OS_ID,
                                           .run_id = os_run_id(),
                                           .schema_hash = trace_hash(api_schema, api_schema_size),
                                           .pid = os_process_id(),
                                           .written_end = sizeof unsaved_header};
    clock_start(file_header);
    file_header->checksum = trace_checksum(file_header, offsetof(struct trace_header, checksum));
    end = sizeof *file_header;
    ring_used = 0;

    if (claim_a_name()) {
        struct trace_header *mapped = os_file_map(0, sizeof *mapped);
        if (mapped)
            file_header = mapped;
        else
            os_message("cannot map %s; choose another file system with CLTRACE_OUTPUT", path);
    }
    if (file_header == &unsaved_header)
        file_header->write_error = WRITE_FAILED;
    else if (!settings.quiet)
        os_message("recording to %s", path);
    write_schema();
    clock_calibrate(file_header);
}

const char *file_path(void)
{
    return path;
}
