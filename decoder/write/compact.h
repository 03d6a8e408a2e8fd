/* Rewrites a finished trace without its slots and holes. What the trace had lost stays visible. */
#ifndef DECODER_WRITE_COMPACT_H
#define DECODER_WRITE_COMPACT_H

#include <stdbool.h>
#include <stddef.h>

/* The fields of the `run_end` note. Either text may be NULL. */
struct run_end {
    int status;
    const char *signal;
    bool timed_out;
    const char *stderr_tail;
    size_t stderr_tail_size;
};

enum compact_result {
    COMPACT_DONE,
    COMPACT_STILL_WRITTEN, /* its writer lives, so it was left alone */
    COMPACT_FAILED,        /* the reason is on stderr, and the original is whole */
};

/* Replaces the file in one step. `end`, unless NULL, becomes the trace's last event. */
enum compact_result compact_trace(const char *path, const struct run_end *end);

#endif
