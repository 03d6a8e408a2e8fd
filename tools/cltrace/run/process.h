/* Starts the program and stands in for it until it ends. */
#ifndef TOOLS_CLTRACE_RUN_PROCESS_H
#define TOOLS_CLTRACE_RUN_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/cltrace/run/launch.h"

enum { STATUS_RUN_FAILED = 125, STATUS_CANNOT_EXECUTE, STATUS_NOT_FOUND, STATUS_SIGNAL_BASE };

typedef VECTOR(uint32_t) pid_list;

static inline bool pid_list_has(const pid_list *list, uint32_t pid)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == pid)
            return true;
    return false;
}

struct ending {
    bool started; /* if not, the reason is on stderr */
    uint32_t pid;
    int status;         /* as a shell gives it */
    char signal[16];    /* the name of the signal that killed it, or "" */
    bool worth_telling; /* a shell would have reported that signal */
    bool timed_out;
    pid_list killed;   /* at the time limit; for free() */
    char *stderr_tail; /* for free(); NULL unless it was kept */
    size_t stderr_tail_size;
};

/* Signals stay blocked afterwards, so that a late one cannot change the exit status. With
 * `live`, which may have much left to print, a new SIGINT or SIGTERM ends this process. */
struct ending run_process(const struct launch *launch);

#endif
