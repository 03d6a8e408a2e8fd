/* Decides which thread or callback of A is which of B, by what they do and never by their numbers.
 * Matching goes in rounds, from certain to likely. Each round's matches are compared at once, since
 * the objects that they pair tell apart the threads that otherwise do the same. */
#ifndef DECODER_DIFF_THREADS_H
#define DECODER_DIFF_THREADS_H

#include "decoder/diff/steps.h"

void compare_threads(struct comparison *comparison);

#endif
