/* Counts differences in groups, so that one which persists is said once. */
#ifndef DECODER_DIFF_TALLY_H
#define DECODER_DIFF_TALLY_H

#include "decoder/diff/diff.h"

struct tally {
    struct group *groups;
    struct group *recent[ASPECT_DEVICE_ANSWER + 1];
    uint64_t omitted;
};

/* Cases of one aspect and `likeness` form a group, and the earliest stands for it. A `weak` case
 * counts only while its group has no other. */
void tally_add(struct tally *tally, const struct difference *difference, uint64_t likeness,
               bool weak);

/* Moves the groups to the diff, in order and within the limit. */
void tally_finish(struct tally *tally, struct diff *diff, size_t limit);

#endif
