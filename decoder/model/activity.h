/* What went on beside the calls: the devices' commands, live device memory, and the regions that
 * the program named. Show it every event of one trace, and it tells a listener of each thing once
 * that is final. Its memory follows the objects and the unfinished commands, not the calls.
 *
 * Commands are told late and in batches, since a device's clock is fitted to many at once. They
 * are in order of collection on each device, which is nearly the order of their ends. A trace
 * without device timing has none. */
#ifndef DECODER_MODEL_ACTIVITY_H
#define DECODER_MODEL_ACTIVITY_H

#include "decoder/read/trace.h"

enum command_kind {
    COMMAND_OTHER,
    COMMAND_KERNEL,
    COMMAND_MARKER, /* or a barrier: it does no work */
    COMMAND_HOST_TO_DEVICE,
    COMMAND_DEVICE_TO_HOST,
    COMMAND_DEVICE_TO_DEVICE,
    COMMAND_HOST_TO_HOST,
    COMMAND_FILL,
    COMMAND_MAP,
    COMMAND_UNMAP,
    COMMAND_KIND_COUNT,
    COMMAND_FIRST_TRANSFER = COMMAND_HOST_TO_DEVICE,
};

enum command_outcome {
    COMMAND_TIMED,
    COMMAND_FAILED,      /* `status` is its execution status */
    COMMAND_UNTIMED,     /* the driver gave no times, or too many commands were pending */
    COMMAND_UNCOLLECTED, /* the trace ends, or has a gap, before anyone saw it finish */
    COMMAND_OUTCOME_COUNT,
};

struct command_times {
    uint64_t queued, submit, start, end;
};

/* The names of the regions that a thread has open, each once, from the innermost outwards. */
struct region_chain {
    const char *name;
    const struct region_chain *outer; /* or NULL */
};

/* Texts are the traced program's own, and last until activity_close. */
struct device_command {
    const struct api_function *function;
    uint64_t call; /* the enqueue's index */
    uint64_t site;
    uint32_t thread;
    uint64_t enqueue_ns;                /* when that call began */
    struct handle queue, device;        /* the device is numbered 0 if unknown */
    const struct region_chain *regions; /* open at the enqueue, or NULL */

    enum command_kind kind;
    const char *kernel;           /* never NULL for COMMAND_KERNEL */
    unsigned dimensions;          /* 0 without sizes */
    uint64_t global[3], local[3]; /* `local` is 0 where the driver chose */
    uint64_t bytes;               /* of a transfer; 0 if unknown */

    enum command_outcome outcome;
    int32_t status;
    /* The rest is for COMMAND_TIMED. On the trace's clock,
     * enqueue_ns <= queued <= submit <= start <= end <= seen_ns. */
    struct command_times host;
    struct command_times raw; /* as the driver gave them */
    uint64_t duration_ns;     /* by the device's clock: what the program's own profiling shows */
    uint64_t seen_ns;         /* when the program, or else the tracer, first saw it finished */
    bool is_squeezed;         /* no steady clock explains its times, so `host` was cut to fit */
};

struct named_region {
    const char *name;
    uint32_t thread;
    unsigned depth; /* 0 for the outermost */
    uint64_t start_ns, end_ns;
    bool is_unfinished; /* it was ended by its thread's end, a gap or the trace's end */
};

/* Any of the functions may be NULL. */
struct activity_listener {
    void *state;
    void (*command)(void *state, const struct device_command *command);
    /* The bytes in all buffers, images and shared allocations that the program holds now. */
    void (*memory)(void *state, uint64_t time_ns, uint64_t live_bytes);
    void (*region)(void *state, const struct named_region *region);
};

/* "kernel", "host-to-device" */
const char *command_kind_name(enum command_kind kind);

struct activity *activity_open(struct activity_listener listener);
void activity_observe(struct activity *activity, const struct event *event);
/* The name of the kernel that is the call's argument. NULL if there is none, or it is not known. */
const char *activity_kernel_of(const struct activity *activity, const struct call *call);
/* Tells the listener of all that is left. Before trace_close. */
void activity_close(struct activity *activity);

#endif
