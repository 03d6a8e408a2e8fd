/* The buffers, images and shared allocations that the program holds, as large as it asked for
 * them: a driver's padding and its own allocations cannot be seen. Starts zeroed. */
#ifndef DECODER_MODEL_DEVICE_MEMORY_H
#define DECODER_MODEL_DEVICE_MEMORY_H

#include "decoder/read/call.h"

struct device_memory {
    uint64_t live_bytes;
    struct allocation *objects;  /* by handle */
    void *shared;                /* a search tree of ranges */
    struct allocation *mappings; /* by address */
};

/* Releases count from their entry, since the address may be taken again before they return. */
void device_memory_enter(struct device_memory *memory, const struct call *call);
/* For a call that succeeded. */
void device_memory_return(struct device_memory *memory, const struct call *call);
void device_memory_free(struct device_memory *memory);

void device_memory_map(struct device_memory *memory, uint64_t address, uint64_t size);
/* The size that was mapped there. Each of these gives 0 if it is unknown. */
uint64_t device_memory_unmap(struct device_memory *memory, uint64_t address);
uint64_t device_memory_pixel_size(const struct device_memory *memory, uint64_t image);
/* Whether the address lies in a shared allocation. */
bool device_memory_holds(const struct device_memory *memory, uint64_t address);

#endif
