/* The receiving end of cltrace/annotate.h: regions, and the pause. */
#ifndef SHIM_ANNOTATIONS_H
#define SHIM_ANNOTATIONS_H

#include "shim/entry/call.h"

/* It outlives a fork. */
extern atomic_bool recording_is_paused;

/* Notes a pause from before the trace began. */
void annotations_start(void);
/* Notes the regions that the thread opened before the trace began. */
void annotations_catch_up(struct thread *thread);

/* Whether a pause keeps the function's calls out of the trace. Its plan remembers the answer. */
bool pause_hides(const struct api_function *function);
/* Makes such a call, with the acts whose absence the program would notice. */
void call_hidden(struct call *call);

#endif
