/* Many small objects of one size, without malloc. It starts zeroed, and its user does the locking.
 * Memory is reused but never given back to the system. */
#ifndef SHIM_SLAB_H
#define SHIM_SLAB_H

#include <stddef.h>

struct slab {
    struct spare *spares;
};

/* Not zeroed; NULL when memory has run out. */
void *slab_take(struct slab *slab, size_t size);
void slab_give_back(struct slab *slab, void *object);

#endif
