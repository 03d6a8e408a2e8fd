/* Turns host memory into notes, in bounded memory. Unreadable memory gives no note. */
#ifndef SHIM_ACT_CAPTURE_DATA_H
#define SHIM_ACT_CAPTURE_DATA_H

#include "cltrace/region.h"
#include "shim/thread.h"

/* Stores the rows as one blob, and writes a `host_data` note. */
void capture_store(struct thread *thread, const struct region *region);
/* Writes a `read_back` note. */
void capture_hash(struct thread *thread, const struct region *region);

#endif
