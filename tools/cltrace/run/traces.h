/* The traces at the output's place once the program has ended, told apart by their run id. */
#ifndef TOOLS_CLTRACE_RUN_TRACES_H
#define TOOLS_CLTRACE_RUN_TRACES_H

#include "cltrace/format.h"
#include "tools/cltrace/run/process.h"

struct run_trace {
    char *path;
    struct trace_header header;
};

struct run_traces {
    VECTOR(struct run_trace) own;
    size_t earlier_count;
};

struct run_traces find_run_traces(const char *output, uint64_t run_id);
void free_run_traces(struct run_traces *traces);

/* Compacts them all. The ending goes only to the traces of the started process and of those
 * killed at the time limit: it says nothing of how other children ended. */
void finish_run_traces(const struct run_traces *traces, const struct ending *ending, bool quiet);

/* After a run that recorded nothing, sees that no older trace is taken for its result. */
void disown_earlier_traces(const struct run_traces *traces, const char *output,
                           uint64_t started_unix_ns, uint64_t ended_unix_ns);

#endif
