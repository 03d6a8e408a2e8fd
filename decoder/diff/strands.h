/* Aligns matched strands and compares them step by step. */
#ifndef DECODER_DIFF_STRANDS_H
#define DECODER_DIFF_STRANDS_H

#include "decoder/diff/steps.h"

struct match {
    uint32_t strands[2];
};

/* All are aligned before any is compared, so that each knows the objects that the others make. */
void compare_strands(struct comparison *comparison, const struct match *matches, size_t count);

/* For a strand that has no match. */
void leave_strand(struct comparison *comparison, unsigned side, uint32_t strand);

#endif
