/* Compares two paired steps, and learns from them which objects correspond. */
#ifndef DECODER_DIFF_STEPS_H
#define DECODER_DIFF_STEPS_H

#include "decoder/diff/tally.h"

struct comparison {
    struct diff *diff;
    struct tally tally;
    struct contested *contested;
};

/* Notes what an unpaired step created. Among creations that look the same the alignment can have
 * left out the wrong one, so such objects get their partners by first use instead. */
void contest_outputs(struct comparison *comparison, unsigned side, uint32_t step);
void forget_contested(struct comparison *comparison);

/* Makes partners of the objects that both steps gave to the program. */
void pair_outputs(struct comparison *comparison, uint32_t a, uint32_t b);

/* After a gap a handle's number can stand for several objects, so objects are not compared. */
void compare_steps(struct comparison *comparison, uint32_t a, uint32_t b, bool after_gap);

#endif
