/* A lock for acts, which hold it briefly and never inside the driver. It starts zeroed, and the
 * child of a fork finds it free. Only for use once the session has started. */
#ifndef SHIM_LOCK_H
#define SHIM_LOCK_H

#include "shim/session.h"

struct lock {
    atomic_uint holders_generation;
};

static inline bool lock_try(struct lock *lock)
{
    return atomic_exchange(&lock->holders_generation, session.generation) != session.generation;
}

static inline void lock_take(struct lock *lock)
{
    while (!lock_try(lock) && !os_exit_has_killed_other_threads())
        os_yield();
}

static inline void lock_release(struct lock *lock)
{
    atomic_store_explicit(&lock->holders_generation, 0, memory_order_release);
}

#endif
