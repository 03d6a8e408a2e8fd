/* What the shim keeps for each thread that has met OpenCL. Safe in a signal handler. */
#ifndef SHIM_THREAD_H
#define SHIM_THREAD_H

#include "shim/os/os.h"
#include "shim/pool.h"

enum { THREAD_KNOWN_PAGES = 64, THREAD_EARLY_REGIONS = 8, THREAD_REGION_NAME_SIZE = 256 };

enum { THREAD_PASSAGES = 4 };

/* A call on its way from a thunk to its wrapper. A signal handler can start another meanwhile. */
struct passage {
    const struct binding *binding;
    uintptr_t stack; /* 0 while the binding is not valid */
};

struct thread {
    struct pooled pooled;
    struct stream *stream; /* NULL while a record is being written */
    uint32_t passage_count;
    struct call *own_call; /* one that the shim itself is making */
    uint32_t generation;
    uint32_t number;
    uint32_t system_id;
    uint32_t depth;
    bool is_watched;
    bool is_drivers; /* created inside a call, or by such a thread */
    bool is_loading; /* a load_start note is open */
    struct passage passages[THREAD_PASSAGES];
    /* Calls that were left by longjmp stay here until nesting_settle, so these may dangle. */
    struct call *open_calls[TRACE_MAX_DEPTH];
    uintptr_t readable_pages[THREAD_KNOWN_PAGES];
    /* The regions that it opened before there was a trace. */
    uint32_t early_depth;
    char early_regions[THREAD_EARLY_REGIONS][THREAD_REGION_NAME_SIZE];
    struct os_thread os;
};

/* The calling thread's, made on first use. NULL when memory has run out. */
struct thread *thread_get(void);
/* The same, with a number in the current trace; also NULL when there is no trace. */
struct thread *thread_in_trace(void);

/* For a thread that is about to be created, and is to call os_thread_adopt. */
struct thread *thread_reserve(void);
void thread_release(struct thread *thread);
void thread_ended(struct thread *thread);

#endif
