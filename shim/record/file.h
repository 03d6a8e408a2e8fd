/* The trace file: its header, and where chunks go. Without a file, or after a failed write,
 * chunks are dropped and recording goes on, so that the program sees no difference.
 * The functions that write are called inside os_run_aside. */
#ifndef SHIM_RECORD_FILE_H
#define SHIM_RECORD_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "cltrace/format.h"

enum chunk_fate { CHUNK_DROPPED, CHUNK_KEPT, CHUNK_IN_RING /* until it is overwritten */ };

enum chunk_rank {
    RANK_ORDINARY,
    RANK_LASTING,   /* stays out of the ring while the size limit allows */
    RANK_ESSENTIAL, /* stays out of the ring whatever the limit */
};

/* Never NULL once file_create has run. */
extern struct trace_header *file_header;

void file_create(void);
const char *file_path(void);

/* Completes the header, which the payload follows, and writes both. */
enum chunk_fate file_write_chunk(struct chunk_header *chunk, enum chunk_rank rank);
/* Whether a value of this size would leave room for the latest calls. */
bool file_has_room_for(uint64_t size);

enum { FILE_MAX_SLOT_SIZE = 128 * 1024 };

/* Adds an empty slot of `size` bytes in all, and maps it. NULL if it cannot be had. */
struct chunk_header *file_add_slot(uint32_t stream, uint32_t sequence, size_t size,
                                   enum chunk_rank rank);

#endif
