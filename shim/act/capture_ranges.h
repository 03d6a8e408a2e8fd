/* The address ranges that capture follows from call to call: shared allocations, mappings, and
 * reads that are still under way. One lock guards them, which is never held inside the driver. */
#ifndef SHIM_ACT_CAPTURE_RANGES_H
#define SHIM_ACT_CAPTURE_RANGES_H

#include "cltrace/region.h"
#include "shim/entry/call.h"

void ranges_add_shared(const struct region *region);
void ranges_remove_shared(uint64_t start);
/* The bytes from the address to the end of its shared allocation; 0 outside any. */
uint64_t ranges_shared_from(uint64_t address);

void ranges_add_mapping(const struct region *region, bool is_writable);
/* Of the mappings that start here, the latest. */
bool ranges_find_mapping(uint64_t start, struct region *region, bool *is_writable);
void ranges_remove_mapping(uint64_t start);

/* Takes over one reference to the event. */
void ranges_add_pending(const struct call *call, const struct region *region, uint64_t event,
                        bool is_hashed);
/* Hashes the pending reads that have completed. It waits for none. */
void ranges_settle(const struct call *call);
/* Gives up on the pending reads that share bytes with the region. False if there were none. */
bool ranges_abandon_pending(const struct call *call, const struct region *region);

#endif
