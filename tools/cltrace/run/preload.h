/* Finds this installation's libcltrace.so and arranges for the program to load it. */
#ifndef TOOLS_CLTRACE_RUN_PRELOAD_H
#define TOOLS_CLTRACE_RUN_PRELOAD_H

#include <stdbool.h>

#include "tools/cltrace/run/launch.h"

/* False, having said why, if it cannot. */
bool preload_tracer(struct launch *launch);

#endif
