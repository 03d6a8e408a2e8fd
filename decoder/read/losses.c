/* Says on stderr what a trace has lost, why, and what to do about it. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "decoder/read/read_limits.h"
#include "decoder/read/reader.h"
#include "decoder/support/progress.h"

enum { MAX_GAP_WARNINGS = 5 };

void trace_warn(const struct trace *trace, const char *format, ...)
{
    if (trace->silent)
        return;
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "cltrace: %s: warning: ", trace->path);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static const char *explain_write_error(const struct trace *trace)
{
    switch (trace->source.index.header.write_error) {
    case WRITE_DISK_FULL:
        return "the disk was full; free some space or set CLTRACE_MAX_SIZE, and record again";
    case WRITE_FILE_LIMIT:
        return "the file size limit was reached; raise `ulimit -f` or set CLTRACE_MAX_SIZE";
    default:
        return "the trace could not be written; record again to another place";
    }
}

static const char *explain(const struct trace *trace, enum gap_cause cause)
{
    switch (cause) {
    case GAP_MAX_SIZE:
        return "the trace reached CLTRACE_MAX_SIZE; raise it to keep more";
    case GAP_NOT_WRITTEN:
        return explain_write_error(trace);
    case GAP_TRUNCATED:
        return "the file is truncated; if it is a copy, copy it again";
    default:
        return "the file is damaged; if it is a copy, copy it again";
    }
}

void report_gap(struct trace *trace, struct gap gap, uint32_t thread)
{
    trace->is_incomplete = true;
    if (++trace->gap_count > MAX_GAP_WARNINGS)
        return;
    char what[64] = "records are";
    char whose[32] = "";
    if (gap.calls)
        snprintf(what, sizeof what, "%" PRIu64 " %s", gap.calls,
                 gap.calls == 1 ? "call is" : "calls are");
    if (thread)
        snprintf(whose, sizeof whose, " on thread %" PRIu32, thread);
    if (trace->call_count)
        trace_warn(trace, "%s missing%s after call %" PRIu64 ": %s", what, whose, trace->call_count,
                   explain(trace, gap.cause));
    else
        trace_warn(trace, "%s missing from the start: %s", what, explain(trace, gap.cause));
}

void report_pause(struct trace *trace)
{
    if (!trace->has_paused)
        trace_warn(trace, "calls are missing where the program paused recording");
    trace->has_paused = trace->is_incomplete = true;
}

const uint8_t *load_blob_or_report(struct trace *trace, struct storage *storage, uint64_t hash,
                                   uint64_t size)
{
    const uint8_t *bytes = storage_hold_blob(storage, &trace->blobs, hash, size);
    if (!bytes && !trace->has_lost_values) {
        trace->has_lost_values = trace->is_incomplete = true;
        trace_warn(trace, "large values, the first of %" PRIu64 " bytes, are left out: %s", size,
                   size > TRACE_MAX_CONTENT_SIZE || trace->blobs.size + size > READ_MAX_BLOB_MEMORY
                       ? "they are past the reader's limits"
                       : explain(trace, cause_of_missing_chunk(&trace->source.index)));
    }
    return bytes;
}

bool find_unplaced_gap(const struct trace *trace, struct gap *gap)
{
    const struct chunk_index *index = &trace->source.index;
    bool streams_are_lost = !index->live && chunks_lack_a_stream(index);
    bool file_shows_loss = chunks_are_truncated(index) || index->header.write_error ||
                           (!index->live && chunks_have_wreckage(index));
    *gap = (struct gap){.cause = cause_of_missing_chunk(index)};
    return streams_are_lost || index->is_past_limits || (file_shows_loss && trace->gap_count == 0);
}

void report_end(const struct trace *trace)
{
    const struct chunk_index *index = &trace->source.index;
    if (trace->gap_count > MAX_GAP_WARNINGS)
        trace_warn(trace, "there are %" PRIu64 " gaps in all", trace->gap_count);
    for (size_t i = 0; i < index->streams.count; i++) {
        if (index->streams.items[i] && index->streams.items[i]->slot.cut_short)
            trace_warn(trace, "the times of the last calls before the cut are lost");
    }
    if (index->is_past_limits)
        trace_warn(trace,
                   "records were left out: the limits are %d streams, %d MiB of their blocks at "
                   "once, and %d open calls",
                   READ_MAX_STREAMS, READ_MAX_STREAM_MEMORY >> 20, READ_MAX_OPEN_CALLS);
    if (index->live)
        trace_warn(trace, "the program is still running, so this is its trace so far");
}
