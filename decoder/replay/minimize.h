/* Shrinks a plan while its failure still happens. */
#ifndef DECODER_REPLAY_MINIMIZE_H
#define DECODER_REPLAY_MINIMIZE_H

#include "decoder/replay/plan.h"

/* Shows its progress on stderr, and gives the best so far when the time is up. False, having said
 * why, if the trace has no failure or a replay does not repeat it. */
bool minimize(const struct plan *plan, double seconds, step_list *smallest);

#endif
