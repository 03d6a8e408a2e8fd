/* The inside of `struct trace`, for the reader's own files and for compaction. */
#ifndef DECODER_READ_READER_H
#define DECODER_READ_READER_H

#include "decoder/read/handles.h"
#include "decoder/read/modules.h"
#include "decoder/read/packed_times.h"
#include "decoder/read/stream.h"

struct thread {
    uint32_t number;
    uint8_t depth;          /* counts calls whose entry was lost, too */
    struct call *innermost; /* the thread holds a reference to it and to each parent */
};

/* Calls beyond `depth` are ending without a return record, one an event. */
struct unwinding {
    bool is_due;
    size_t thread_position;
    uint8_t depth;
    enum call_outcome outcome;
};

enum read_phase { PHASE_OPENED, PHASE_MERGING, PHASE_IDLE, PHASE_ENDING_CALLS };

struct trace {
    struct stream_source source;
    char *path;
    bool silent;
    enum read_phase phase;
    uint64_t ns_per_tick;
    uint64_t now_ns;
    uint64_t bytes_shown; /* what the progress line last stood for */

    VECTOR(struct stream *) streams; /* by number; NULL for one without chunks */
    VECTOR(struct stream *) due;     /* a heap of those with a record or a gap, earliest first */
    struct stream *ready;            /* the earliest, while nothing stands before its record */
    VECTOR(struct thread) threads;
    struct word_map thread_positions;
    struct unwinding unwinding;
    VECTOR(struct call *) unfinished; /* latest first */

    struct call_pool pool;
    struct call *ended; /* the last event's call, to release at the next */
    uint64_t call_count, callback_count;
    size_t open_calls;
    struct note note;
    struct storage note_storage;
    struct packed_times packed_times; /* given before anything else is read */
    struct blob_cache blobs;
    struct handle_names handles;
    struct module_list modules;

    bool is_incomplete;
    bool has_lost_values;
    bool has_paused;
    uint64_t gap_count;
};

/* note.c: reads the stream's next record into trace->note, whose layout is NULL for an unknown
 * kind. False if it is damaged. */
bool decode_note(struct trace *trace, struct stream *stream);

/* losses.c: tells the user what is missing. */
void trace_warn(const struct trace *trace, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void report_gap(struct trace *trace, struct gap gap, uint32_t thread);
void report_pause(struct trace *trace);
/* As storage_hold_blob. */
const uint8_t *load_blob_or_report(struct trace *trace, struct storage *storage, uint64_t hash,
                                   uint64_t size);
/* At the end: a loss that no stream showed. */
bool find_unplaced_gap(const struct trace *trace, struct gap *gap);
void report_end(const struct trace *trace);

#endif
