/* A decoded call or callback. */
#ifndef DECODER_READ_CALL_H
#define DECODER_READ_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cltrace/api/api.h"

/* `queue#3`. Numbers count from 1 within a kind and are never reused; 0 is NULL or no handle. */
struct handle {
    uint32_t kind;
    uint32_t number;
};

enum content_state {
    CONTENT_NONE, /* passed by value, NULL, or an output that was not written */
    CONTENT_PRESENT,
    CONTENT_UNREADABLE, /* the program's pointer was wild */
    CONTENT_OMITTED,    /* past a limit, or its blob is missing */
    CONTENT_STORED,     /* captured data behind an address: see trace_read_blob */
};

/* A handle found inside an argument's bytes. */
struct handle_at {
    uint32_t offset;
    struct handle handle;
};

struct arg {
    uint64_t word;        /* the value or pointer as passed, zero-extended */
    struct handle handle; /* for a handle passed by value */
    enum content_state state;
    uint32_t handle_count;
    /* What it pointed to, followed by a NUL that `size` does not count. An output can be present
     * though `word` is 0: the shim lends its own errcode_ret and counts. */
    const uint8_t *bytes;
    uint64_t size;
    uint64_t blob_hash; /* for CONTENT_STORED */
    /* By rising offset: those in arrays, outputs, properties, structs, answers and kernel
     * arguments. NULL handles are left out. */
    const struct handle_at *handles;
};

enum call_outcome {
    CALL_OPEN,
    CALL_RETURNED,
    CALL_ABANDONED,  /* its thread went on without it: longjmp, an exception, pthread_exit */
    CALL_UNFINISHED, /* the trace ends inside it */
    CALL_END_LOST,   /* a gap hides its end */
};

struct call {
    const struct api_function *function; /* lasts as long as the trace is open */
    uint64_t index; /* from 1, in order of entry; callbacks are counted apart */
    uint32_t thread;
    uint8_t depth;
    uint8_t pointer_size;
    bool has_status;
    enum call_outcome outcome;
    int32_t status;      /* the return value or *errcode_ret */
    struct call *parent; /* what it ran inside on the same thread; valid as long as this call */
    uint64_t site; /* the return address in the caller; for a callback, the program's function */
    uint64_t start_ns;
    uint64_t duration_ns;         /* 0 unless it returned */
    uint64_t fp_before, fp_after; /* packed as docs/format.md says */
    const uint64_t *stack;        /* with CLTRACE_STACKS */
    size_t stack_depth;
    struct arg result;
    struct arg args[API_MAX_PARAMS]; /* only the function's own are set */
};

/* Keeps a call, which goes on being filled in, until call_release. Release before trace_close. */
struct call *call_retain(struct call *call);
void call_release(struct call *call);

static inline bool call_is_callback(const struct call *call)
{
    return call->function->origin == ORIGIN_CALLBACK;
}

static inline bool call_failed(const struct call *call)
{
    return call->has_status && call->status != 0;
}

/* The number of whole elements in a present array-like argument. */
size_t call_element_count(const struct call *call, unsigned position);
/* An element of up to 8 bytes, zero-extended; 0 past the end. */
uint64_t call_element(const struct call *call, unsigned position, size_t element);
/* The handle that starts at this offset of the argument's bytes, or one numbered 0. */
struct handle arg_handle_at(const struct arg *arg, size_t offset);
/* The argument's bytes as a C string; NULL unless present. */
const char *arg_text(const struct arg *arg);

struct list_element {
    enum content_state state;
    const uint8_t *bytes; /* not followed by a NUL */
    size_t size;
};

/* Steps through a FORM_LIST argument. `*cursor` starts at 0. */
bool arg_next_element(const struct arg *arg, size_t *cursor, struct list_element *element);

#endif
