/* `run --live`: prints the run's traces on stderr as they grow. It has a thread of its own, so
 * that a slow terminal delays neither signals nor the time limit. */
#ifndef TOOLS_CLTRACE_RUN_LIVE_H
#define TOOLS_CLTRACE_RUN_LIVE_H

#include <stdint.h>

struct live;

/* Keeps the pointer. */
struct live *live_open(const char *output, uint64_t run_id);
/* Once the program runs. */
void live_start(struct live *live);
/* Prints what is left first. */
void live_close(struct live *live);

#endif
