#include "shim/pool.h"

#include <stddef.h>

void *pool_take(struct pool *pool)
{
    for (struct pooled *object = pool->first; object && pool->idle_count > 0;
         object = object->next) {
        if (object->idle && atomic_exchange(&object->idle, false)) {
            pool->idle_count--;
            return object;
        }
    }
    return NULL;
}

void pool_add(struct pool *pool, struct pooled *object)
{
    object->next = pool->first;
    while (!atomic_compare_exchange_weak(&pool->first, &object->next, object)) {
    }
}

void pool_give_back(struct pool *pool, struct pooled *object)
{
    pool->idle_count++;
    object->idle = true;
}
