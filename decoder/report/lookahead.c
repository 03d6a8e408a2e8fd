#include "decoder/report/lookahead.h"

#include <stdlib.h>

#include "decoder/read/peek.h"
#include "decoder/support/memory.h"

/* A call is long when this many others began during it. */
enum { LONG_SPAN = 8192, MOST_KEPT = 8192 };

struct lookahead {
    const char *path; /* NULL once opened, or if it must not be */
    struct trace *trace;
    uint64_t latest_index;
    VECTOR(struct call *) kept; /* long calls that ended on the way to another's end */
};

struct lookahead *lookahead_open(const struct trace *trace)
{
    struct lookahead *lookahead = allocate(1, sizeof *lookahead);
    struct trace_header header;
    if (trace_peek_header(trace_path(trace), &header) && !trace_writer_lives(trace_path(trace)))
        lookahead->path = trace_path(trace);
    return lookahead;
}

void lookahead_close(struct lookahead *lookahead)
{
    for (size_t i = 0; i < lookahead->kept.count; i++)
        call_release(lookahead->kept.items[i]);
    free(lookahead->kept.items);
    if (lookahead->trace)
        trace_close(lookahead->trace);
    free(lookahead);
}

/* Also lets go of the earlier ones, which nobody will ask for any more. */
static struct call *take_kept(struct lookahead *lookahead, uint64_t index)
{
    struct call *found = NULL;
    for (size_t i = lookahead->kept.count; i-- > 0;) {
        struct call *call = lookahead->kept.items[i];
        if (call->index > index)
            continue;
        lookahead->kept.items[i] = lookahead->kept.items[--lookahead->kept.count];
        if (call->index == index)
            found = call;
        else
            call_release(call);
    }
    return found;
}

static struct call *read_to_end_of(struct lookahead *lookahead, uint64_t index)
{
    struct event event;
    while (lookahead->trace && trace_next(lookahead->trace, &event)) {
        if ((event.kind != EVENT_ENTER && event.kind != EVENT_END) || call_is_callback(event.call))
            continue;
        if (event.kind == EVENT_ENTER)
            lookahead->latest_index = event.call->index;
        else if (event.call->index == index)
            return call_retain(event.call);
        else if (lookahead->latest_index - event.call->index >= LONG_SPAN &&
                 lookahead->kept.count < MOST_KEPT)
            *VECTOR_PUSH(lookahead->kept) = call_retain(event.call);
    }
    return NULL;
}

struct call *lookahead_find_end(struct lookahead *lookahead, const struct call *open)
{
    if (call_is_callback(open))
        return NULL;
    if (lookahead->path) {
        lookahead->trace = trace_open(lookahead->path, TRACE_SILENT);
        lookahead->path = NULL;
    }
    struct call *ended = take_kept(lookahead, open->index);
    if (!ended)
        ended = read_to_end_of(lookahead, open->index);
    /* A new run may have replaced the file. */
    if (ended && ended->start_ns != open->start_ns) {
        call_release(ended);
        return NULL;
    }
    return ended;
}
