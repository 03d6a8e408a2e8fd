/* Writes steps of a plan as a folder: repro.c, a Makefile, kernels and data. */
#ifndef DECODER_REPLAY_REPRODUCER_H
#define DECODER_REPLAY_REPRODUCER_H

#include "decoder/replay/plan.h"

/* Both say why when they return false. A folder is refused if it has files that would be replaced
 * and are not an earlier reproducer's. */
bool reproducer_may_use(const char *folder);
bool reproducer_write(const struct plan *plan, const step_list *steps, const char *folder);

#endif
