/* How a run ended. Zero a struct ending, show it every event, then call ending_conclude. */
#ifndef DECODER_MODEL_ENDING_H
#define DECODER_MODEL_ENDING_H

#include "decoder/read/trace.h"
#include "decoder/support/memory.h"

enum ending_way {
    ENDED_UNKNOWN, /* SIGKILL and exec, for two, leave no record without `cltrace run` */
    ENDED_NOT_YET,
    ENDED_BY_EXIT,
    ENDED_BY_SIGNAL,
    ENDED_BY_TIMEOUT,
};

struct ending {
    enum ending_way how;
    int64_t status;      /* for ENDED_BY_EXIT */
    bool status_unknown; /* on Windows, without `cltrace run` */
    const char *signal;  /* NULL unless one ended it */
    /* The fault that the program did not get over, and the exit. `note` is NULL without one. */
    struct event fault, exit;
    bool fault_was_handled;
    struct note *run_end;
    uint64_t run_end_ns;
    VECTOR(struct call *) unfinished; /* in order of entry, with callbacks */
};

void ending_observe(struct ending *ending, const struct event *event);
void ending_conclude(struct ending *ending, const struct trace *trace);
/* Before trace_close. */
void ending_free(struct ending *ending);

#endif
