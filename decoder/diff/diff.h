/* What differs in meaning between two traces; docs/diff.md says what that is. Each trace is read
 * into a digest, strands are matched and aligned, paired steps are compared, and a second reading
 * fetches the few calls that the report shows. Side 0 is A and side 1 is B. */
#ifndef DECODER_DIFF_DIFF_H
#define DECODER_DIFF_DIFF_H

#include "decoder/diff/digest.h"

/* Differences at one call are shown in this order: what went in, then what came out. */
enum aspect {
    ASPECT_FP_ON_ENTRY,
    ASPECT_ARGUMENTS,
    ASPECT_OBJECT,
    ASPECT_STATUS,
    ASPECT_OUTPUTS,
    ASPECT_KERNEL_OUTPUT,
    ASPECT_READ_BACK,
    ASPECT_FP_CHANGED,
    ASPECT_FP_RAISED,
    ASPECT_UNPAIRED,
    ASPECT_UNREACHED, /* unpaired because the other run had been stopped */
    ASPECT_DEVICE_ANSWER,
};

enum { DIFFERENCE_STEPS = 4 };

/* The first case of a difference, standing for all that are like it. */
struct difference {
    enum aspect aspect;
    unsigned side; /* that has the unpaired calls */
    /* A's step and B's, or the first few unpaired ones; the rest are NONE. */
    uint32_t steps[DIFFERENCE_STEPS];
    struct call *calls[DIFFERENCE_STEPS];
    uint32_t place;           /* A's step at or after it */
    uint32_t positions;       /* the arguments or outputs that differ, one bit each */
    uint32_t length;          /* of the first run of unpaired calls */
    struct handle objects[2]; /* that were given and do not correspond */
    struct handle partner;    /* in B, of the one in A, if it has one */
    const struct datum *data[2];
    uint64_t count; /* of calls, in all cases */
};

typedef VECTOR(struct difference) difference_list;

struct diff {
    struct digest sides[2];
    difference_list differences; /* first divergence first; device answers last */
    uint64_t omitted;            /* differences past the limit */
    bool endings_differ;
    change_list changes;
    uint64_t uncompared[2]; /* calls that a gap in either trace kept out of the comparison */
    struct trace *second_readings[2];
};

/* Keeps up to `limit` differences of calls, and as many of device answers. NULL, with a message,
 * when a trace cannot be read. */
struct diff *diff_traces(const char *a_path, const char *b_path, size_t limit);
void diff_free(struct diff *diff);

bool diff_is_empty(const struct diff *diff);

static inline bool is_unpaired(const struct difference *difference)
{
    return difference->aspect == ASPECT_UNPAIRED || difference->aspect == ASPECT_UNREACHED;
}

#endif
