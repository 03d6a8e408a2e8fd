/* The one reader. It turns a trace file into calls and notes in order of time, with handles
 * named, in memory that follows the threads and objects and not the calls. Its users know
 * nothing of the file's bytes, but sizes, counts and text are still the traced program's own:
 * any of them may be absurd. */
#ifndef DECODER_READ_TRACE_H
#define DECODER_READ_TRACE_H

#include <stdbool.h>
#include <stdint.h>

#include "cltrace/format.h"
#include "decoder/read/call.h"
#include "decoder/read/note.h"

struct trace;

enum trace_option {
    TRACE_FOLLOW = 1 << 0, /* give EVENT_IDLE and not the end while the writer lives */
    TRACE_SILENT = 1 << 1, /* no warnings on stderr, for a second pass */
};

enum event_kind {
    EVENT_ENTER, /* a call or callback began: its inputs are known */
    EVENT_END,   /* it returned or never will; exactly one follows each EVENT_ENTER */
    EVENT_NOTE,
    EVENT_GAP, /* records are missing here */
    EVENT_IDLE,
};

enum gap_cause { GAP_MAX_SIZE, GAP_PAUSED, GAP_NOT_WRITTEN, GAP_TRUNCATED, GAP_DAMAGED };

struct gap {
    enum gap_cause cause;
    uint64_t calls; /* 0 when the number is unknown */
    /* A pause is a gap at each of its ends, since some calls are recorded between them. */
    bool is_resumption;
};

/* Valid until the next trace_next. call_retain and note_copy keep its parts for longer. */
struct event {
    enum event_kind kind;
    uint64_t time_ns;  /* since the trace began */
    uint32_t thread;   /* from 1; 0 for what no thread wrote */
    struct call *call; /* for a note: the innermost one open on its thread, or NULL */
    const struct note *note;
    struct gap gap;
};

/* Says on stderr why, naming the file, when it returns NULL. */
struct trace *trace_open(const char *path, unsigned options);
void trace_close(struct trace *trace);

/* False at the end. Calls still open then get their EVENT_END first, in order of entry. */
bool trace_next(struct trace *trace, struct event *event);

const char *trace_path(const struct trace *trace);
const struct trace_header *trace_header(const struct trace *trace);
/* How much of the file has been read, in thousandths. */
unsigned trace_progress(const struct trace *trace);
/* Whether anything is known to be missing. Final only at the end. */
bool trace_is_incomplete(const struct trace *trace);

/* Whether all its pieces are there. It reads none of them. */
bool trace_has_blob(const struct trace *trace, uint64_t hash, uint64_t size);
/* Gives a blob to `consume` in pieces of bounded size. False if it is missing or damaged. */
typedef void blob_consumer(void *state, const uint8_t *bytes, size_t size);
bool trace_read_blob(struct trace *trace, uint64_t hash, uint64_t size, blob_consumer *consume,
                     void *state);

struct module {
    const char *path;
    uint64_t start, end;
    uint64_t bias; /* an address less this is the address in the module's file */
    const uint8_t *build_id;
    size_t build_id_size;
    bool is_tracer;
};

/* The module last seen at this address, or NULL. Modules last as long as the trace is open. */
const struct module *trace_find_module(const struct trace *trace, uint64_t address);
/* The modules so far, in order of appearance; NULL past the last. */
const struct module *trace_module(const struct trace *trace, size_t position);

#endif
