#include "decoder/read/pool.h"

#include <stdlib.h>

struct call *call_retain(struct call *call)
{
    if (call)
        pooled(call)->references++;
    return call;
}

void call_release(struct call *call)
{
    pool_release(call);
}

void pool_free(struct call_pool *pool)
{
    while (pool->unused) {
        struct pooled_call *unused = pool->unused;
        pool->unused = unused->next_unused;
        free(unused);
    }
}
