/* Gives a call the floating-point control state that it was recorded with. */
#ifndef DECODER_REPLAY_FP_STATE_H
#define DECODER_REPLAY_FP_STATE_H

#include <stdbool.h>

#include "cltrace/format.h"

/* Without the sticky flags, which would trap in the wrong place. */
uint64_t fp_state_to_set(enum trace_arch arch, uint64_t recorded);
/* What --mask-fp or --unmask-fp did to each call, after its state was recorded. */
enum fp_forcing { FP_UNFORCED, FP_FORCED_MASKED, FP_FORCED_UNMASKED };
uint64_t fp_state_forced(enum trace_arch arch, uint64_t state, enum fp_forcing forcing);
/* What a C program starts with. */
uint64_t fp_state_at_start(enum trace_arch arch);
bool fp_state_can_be_set(enum trace_arch arch);
/* Does nothing where it cannot be set. */
void fp_state_set(enum trace_arch arch, uint64_t state);

#endif
