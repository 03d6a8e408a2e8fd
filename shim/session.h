/* The process's recording. It starts at the first OpenCL call, and afresh after a fork. */
#ifndef SHIM_SESSION_H
#define SHIM_SESSION_H

#include <stdatomic.h>

#include "shim/os/os.h"

/* A page of its own, which the kernel zeroes in the child of any kind of fork. */
struct session {
    /* 0 until the trace exists. It changes whenever what streams have cached is out of date. */
    _Alignas(OS_PAGE_SIZE) atomic_uint epoch;
    atomic_bool starting;
    uint32_t generation; /* tells this trace's threads and streams from the parent's */
    uint32_t process_id;
    atomic_uint thread_count;
};

extern struct session session;

static inline bool session_is_started(void)
{
    return atomic_load_explicit(&session.epoch, memory_order_acquire) != 0;
}

/* False also in the child of a vfork, which shares its parent's memory. Costs a system call. */
static inline bool session_is_own(void)
{
    return session_is_started() && session.process_id == os_process_id();
}

/* Runs when the library is loaded, or at an OpenCL call from an earlier constructor. */
void session_prepare(void);
void session_start(const struct api_function *first_function);
void session_drop_caches(void);

#endif
