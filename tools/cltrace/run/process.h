/* Starts the program and stands in for it until it ends. */
#ifndef TOOLS_CLTRACE_RUN_PROCESS_H
#define TOOLS_CLTRACE_RUN_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/cltrace/run/launch.h"

enum { STATUS_RUN_FAILED = 125, STATUS_CANNOT_EXECUTE, STATUS_NOT_FOUND, STATUS_SIGNAL_BASE };

struct ending {
    bool started; /* if not, the reason is on stderr */
    uint32_t pid;
    int status;         /* as a shell gives it */
    char signal[16];    /* the name of the signal that killed it, or "" */
    bool worth_telling; /* a shell would have reported that signal */
};

/* Signals stay blocked afterwards, so that a late one cannot change the exit status. */
struct ending run_process(const struct launch *launch);

#endif
