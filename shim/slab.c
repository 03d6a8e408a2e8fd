#include "shim/slab.h"

#include "shim/os/os.h"

enum { GROWTH = 64 * 1024 };

struct spare {
    struct spare *next;
};

void *slab_take(struct slab *slab, size_t size)
{
    char *fresh = slab->spares ? NULL : os_allocate(GROWTH);
    for (size_t i = GROWTH / size; fresh && i-- > 0;)
        slab_give_back(slab, fresh + i * size);
    struct spare *spare = slab->spares;
    if (spare)
        slab->spares = spare->next;
    return spare;
}

void slab_give_back(struct slab *slab, void *object)
{
    struct spare *spare = object;
    spare->next = slab->spares;
    slab->spares = spare;
}
