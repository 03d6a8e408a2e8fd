#include "tools/cltrace/run/traces.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decoder/read/peek.h"
#include "decoder/write/compact.h"
#include "tools/cltrace/run/output.h"

struct run_traces find_run_traces(const char *output, uint64_t run_id)
{
    struct run_traces traces = {0};
    trace_list candidates = output_candidates(output);
    for (size_t i = 0; i < candidates.count; i++) {
        struct trace_header header;
        if (!trace_peek_header(candidates.items[i], &header))
            continue;
        if (header.run_id == run_id)
            *VECTOR_PUSH(traces.own) =
                (struct run_trace){format_text("%s", candidates.items[i]), header};
        else
            traces.earlier_count++;
    }
    trace_list_free(&candidates);
    return traces;
}

void free_run_traces(struct run_traces *traces)
{
    for (size_t i = 0; i < traces->own.count; i++)
        free(traces->own.items[i].path);
    free(traces->own.items);
}

/* A process that calls exec can leave several. */
static const struct run_trace *last_trace_of(const struct run_traces *traces, uint32_t pid)
{
    const struct run_trace *last = NULL;
    for (size_t i = 0; i < traces->own.count; i++) {
        const struct run_trace *trace = &traces->own.items[i];
        if (trace->header.pid == pid &&
            (!last || trace->header.start_monotonic_ns > last->header.start_monotonic_ns))
            last = trace;
    }
    return last;
}

void finish_run_traces(const struct run_traces *traces, const struct ending *ending, bool quiet)
{
    const struct run_end end = {.status = ending->status,
                                .signal = ending->signal,
                                .timed_out = ending->timed_out,
                                .stderr_tail = ending->stderr_tail,
                                .stderr_tail_size = ending->stderr_tail_size};
    for (size_t i = 0; i < traces->own.count; i++) {
        const struct run_trace *trace = &traces->own.items[i];
        uint32_t pid = trace->header.pid;
        bool ended = (pid == ending->pid || pid_list_has(&ending->killed, pid)) &&
                     trace == last_trace_of(traces, pid);
        if (compact_trace(trace->path, ended ? &end : NULL) == COMPACT_STILL_WRITTEN && !quiet)
            complain("process %" PRIu32 " is still writing %s, so it was not compacted", pid,
                     trace->path);
    }
}

void disown_earlier_traces(const struct run_traces *traces, const char *output,
                           uint64_t started_unix_ns, uint64_t ended_unix_ns)
{
    struct trace_header header;
    size_t left = traces->earlier_count;
    char *path = output_fixed_path(output);
    /* This run was asked to replace it, and a script would go on to read it. One that began
     * meanwhile is a neighbour's, such as another MPI rank's. */
    if (left && path && trace_peek_header(path, &header) && !trace_writer_lives(path) &&
        (header.start_unix_ns < started_unix_ns || header.start_unix_ns > ended_unix_ns) &&
        remove(path) == 0) {
        complain("removed %s, the trace of an earlier run", path);
        left--;
    }
    if (left)
        complain("the traces at %s are from other runs", output);
    free(path);
}
