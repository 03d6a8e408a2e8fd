/* Calls are counted references, and are reused so that reading allocates nothing per call. */
#ifndef DECODER_READ_POOL_H
#define DECODER_READ_POOL_H

#include "decoder/read/call.h"
#include "decoder/read/storage.h"

struct call_pool {
    struct pooled_call *unused;
};

struct pooled_call {
    struct call call;
    size_t references;
    uint64_t entry_order; /* among calls and callbacks alike */
    struct call_pool *pool;
    struct pooled_call *next_unused;
    struct storage storage;
};

static inline struct pooled_call *pooled(struct call *call)
{
    return (struct pooled_call *)call;
}

/* It has one reference, and its `call` is left over from the last use. */
static inline struct pooled_call *pool_take(struct call_pool *pool)
{
    struct pooled_call *taken = pool->unused;
    if (taken) {
        pool->unused = taken->next_unused;
    } else {
        taken = allocate(1, sizeof *taken);
        taken->pool = pool;
    }
    taken->references = 1;
    return taken;
}

/* A call holds a reference to its parent. */
static inline void pool_release(struct call *call)
{
    for (; call && --pooled(call)->references == 0; call = call->parent) {
        struct pooled_call *unused = pooled(call);
        storage_clear(&unused->storage);
        unused->next_unused = unused->pool->unused;
        unused->pool->unused = unused;
    }
}

void pool_free(struct call_pool *pool);

#endif
