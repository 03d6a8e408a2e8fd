/* A lock-free set of reusable objects that are never freed. Safe in a signal handler. */
#ifndef SHIM_POOL_H
#define SHIM_POOL_H

#include <stdatomic.h>
#include <stdbool.h>

/* The first member of a pooled struct. */
struct pooled {
    struct pooled *next;
    atomic_bool idle;
};

struct pool {
    struct pooled *_Atomic first;
    atomic_int idle_count;
};

/* An idle object, or NULL. */
void *pool_take(struct pool *pool);
/* Adds an object that is in use. */
void pool_add(struct pool *pool, struct pooled *object);
void pool_give_back(struct pool *pool, struct pooled *object);

#endif
