/* Finds where two sequences agree again after a difference too long for the edit search. */
#ifndef DECODER_DIFF_ANCHOR_H
#define DECODER_DIFF_ANCHOR_H

#include "decoder/diff/align.h"

struct point {
    uint32_t a, b;
};

/* The start of a near stretch of equal contents at or after `from`, or else of the common ending,
 * which may be empty. It adds to `*work` in proportion to the distance. */
struct point find_anchor(struct sequence a, struct sequence b, struct point from, uint64_t *work);

#endif
