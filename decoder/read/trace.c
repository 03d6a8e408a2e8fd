/* Opening and closing a trace, and questions about it. merge.c produces its events. */
#include "decoder/read/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "decoder/read/file.h"
#include "decoder/read/header.h"
#include "decoder/read/reader.h"
#include "decoder/support/progress.h"

enum { PROGRESS_SCALE = 1000 };

static bool accept_header(const char *path, enum header_state state,
                          const struct trace_header *header)
{
    switch (state) {
    case HEADER_EMPTY:
        fprintf(stderr, "cltrace: %s: not a trace: the file is empty; record or copy it again\n",
                path);
        return false;
    case HEADER_CUT_SHORT:
        fprintf(stderr,
                "cltrace: %s: the trace is truncated inside its header, so nothing is left "
                "to read; record or copy it again\n",
                path);
        return false;
    case HEADER_FOREIGN:
        fprintf(stderr,
                "cltrace: %s: not a cltrace trace; unpack it if it is an archive, or "
                "record one with `cltrace run -- PROGRAM`\n",
                path);
        return false;
    case HEADER_NEWER:
        fprintf(stderr,
                "cltrace: %s: the trace has format version %u, and this cltrace reads up to "
                "version %d; install a newer cltrace\n",
                path, header->version, TRACE_VERSION);
        return false;
    default:
        return true;
    }
}

struct trace *trace_open(const char *path, unsigned options)
{
    progress_erase();
    const char *reason;
    int file = file_open_regular(path, &reason);
    if (file < 0) {
        fprintf(stderr, "cltrace: %s: cannot read the trace: %s\n", path, reason);
        return NULL;
    }
    struct trace_header header;
    enum header_state state = header_read(file, &header);
    if (!accept_header(path, state, &header)) {
        close(file);
        return NULL;
    }

    struct trace *trace = allocate(1, sizeof *trace);
    trace->path = duplicate(path, strlen(path));
    trace->silent = options & TRACE_SILENT;
    trace->source.follows = options & TRACE_FOLLOW;
    trace->blobs.index = &trace->source.index;
    word_map_init(&trace->thread_positions);
    handles_init(&trace->handles);
    chunks_open(&trace->source.index, file, &header);
    if (state == HEADER_DAMAGED) {
        trace->is_incomplete = true;
        trace_warn(trace, "the header is damaged, so the process id, the architecture and the "
                          "start time may be wrong");
    }
    /* A writer that is only just starting has yet to write the schema, and any call. */
    if (!schema_load(&trace->source.schema, &trace->source.index) && !trace->source.index.live) {
        trace->is_incomplete = true;
        trace_warn(trace, "the list of functions is lost, so no call can be read; the release of "
                          "cltrace that recorded the trace does not need it");
    }
    return trace;
}

static void release_open_calls(struct trace *trace)
{
    pool_release(trace->ended);
    for (size_t i = 0; i < trace->unfinished.count; i++)
        pool_release(trace->unfinished.items[i]);
    for (size_t i = 0; i < trace->threads.count; i++) {
        for (struct call *call = trace->threads.items[i].innermost, *parent; call; call = parent) {
            parent = call->parent;
            pool_release(call);
        }
    }
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;
    progress_erase();
    release_open_calls(trace);
    pool_free(&trace->pool);
    storage_clear(&trace->note_storage);
    blob_cache_free(&trace->blobs);
    for (size_t i = 0; i < trace->streams.count; i++) {
        if (trace->streams.items[i])
            stream_close(trace->streams.items[i]);
    }
    free(trace->streams.items);
    free(trace->due.items);
    free(trace->threads.items);
    free(trace->unfinished.items);
    word_map_free(&trace->thread_positions);
    handles_free(&trace->handles);
    modules_free(&trace->modules);
    schema_free(&trace->source.schema);
    chunks_close(&trace->source.index);
    free(trace->path);
    free(trace);
}

const char *trace_path(const struct trace *trace)
{
    return trace->path;
}

const struct trace_header *trace_header(const struct trace *trace)
{
    return &trace->source.index.header;
}

unsigned trace_progress(const struct trace *trace)
{
    uint64_t done = trace->source.bytes_read;
    uint64_t size = trace->source.index.file_size;
    if (trace->phase == PHASE_ENDING_CALLS || done >= size)
        return PROGRESS_SCALE;
    return (unsigned)(done * PROGRESS_SCALE / size);
}

bool trace_is_incomplete(const struct trace *trace)
{
    return trace->is_incomplete;
}

bool trace_has_blob(const struct trace *trace, uint64_t hash, uint64_t size)
{
    return blob_has_all_pieces(&trace->source.index, hash, size);
}

bool trace_read_blob(struct trace *trace, uint64_t hash, uint64_t size, blob_consumer *consume,
                     void *state)
{
    return blob_read_pieces(&trace->source.index, hash, size, consume, state);
}

const struct module *trace_find_module(const struct trace *trace, uint64_t address)
{
    return modules_find(&trace->modules, address);
}

const struct module *trace_module(const struct trace *trace, size_t position)
{
    return position < trace->modules.all.count ? trace->modules.all.items[position] : NULL;
}
