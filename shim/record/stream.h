/* A series of blocks with one writer at a time. The open block lives in a shared mapping of the
 * file, so a record is saved the moment it is published.
 *
 * A thread takes its stream out of `thread->stream` while it writes. A signal handler that
 * interrupts it therefore finds none and borrows another: there is no lock, and no torn record. */
#ifndef SHIM_RECORD_STREAM_H
#define SHIM_RECORD_STREAM_H

#include "cltrace/change.h"
#include "shim/compiler.h"
#include "shim/session.h"
#include "shim/thread.h"

enum {
    RECORD_ROOM = 4096,      /* free before each record */
    RECORD_TAIL_ROOM = 1024, /* the most that the rest of a record takes once values are blobs */
    INLINE_VALUE_LIMIT = 1024,
    CONTEXT_INDEX_SIZE = 2 * TRACE_MAX_CONTEXTS,
    NOT_DEFINED = -1,
};

/* A function at one call site, with the values that its next deltas are taken against. */
struct context {
    const struct api_function *function;
    uintptr_t site;
    api_entry target; /* what the site is linked to; NULL until needed */
    uint32_t tag;
    uint32_t defined_in; /* the block that the values below belong to */
    uint64_t result;
    struct remembered {
        uint64_t word;
        uint64_t content[CONTENT_DELTA_WORDS];
    } params[API_MAX_PARAMS];
};

struct stream {
    struct pooled pooled;
    uint8_t *next_record; /* grows up from `records` */
    uint8_t *last_time;   /* grows down from `slot_end` */
    uint8_t *records;
    struct slot_state *slot;
    uint64_t last_ticks;
    uint64_t refresh_due; /* or sooner, once it has been without a record for `quiet_ticks` */
    uint64_t quiet_ticks;
    uint64_t fp;
    uint64_t calls;
    uint32_t epoch;
    uint32_t sequence;

    uint8_t *slot_end;
    struct compressor *compressor;
    uint32_t number;
    uint32_t generation;
    uint32_t noise_size; /* how much of the block's records will not repeat */
    bool block_is_lasting;
    bool is_periodic; /* judged by the last block */

    uint64_t series[FIELD_SERIES_COUNT];
    struct change_writer changes;
    uint32_t context_count;
    struct context *context_index[CONTEXT_INDEX_SIZE];
    struct context contexts[TRACE_MAX_CONTEXTS];
    _Alignas(16) char aside_stack[OS_ASIDE_STACK_SIZE];
};

/* Takes a stream for the thread, with room for one record. NULL when memory has run out. */
struct stream *stream_borrow(struct thread *thread);
/* Offers it to other threads. */
void stream_release(struct stream *stream);
void streams_forget(void);

/* Runs `work` aside, with the stream's compressor ready. */
void stream_compress(struct stream *stream, void (*work)(void *), void *argument);
void stream_put_state(struct stream *stream, enum state_kind kind, const uint64_t *numbers,
                      size_t count);

HOT_INLINE bool stream_has_room(const struct stream *stream)
{
    return stream->last_time - stream->next_record >= RECORD_ROOM;
}

HOT_INLINE bool stream_needs_refresh(const struct stream *stream, uint64_t now)
{
    return now >= stream->refresh_due || now >= stream->last_ticks + stream->quiet_ticks;
}

static inline bool stream_fits_inline(const struct stream *stream, const uint8_t *out,
                                      uint64_t size)
{
    return size <= INLINE_VALUE_LIMIT && out + size + RECORD_TAIL_ROOM <= stream->last_time;
}

HOT_INLINE void stream_take(struct thread *thread)
{
    thread->stream = NULL;
    atomic_signal_fence(memory_order_seq_cst);
}

HOT_INLINE void stream_give_back(struct thread *thread, struct stream *stream)
{
    atomic_signal_fence(memory_order_seq_cst);
    struct stream *borrowed_meanwhile = thread->stream;
    thread->stream = stream;
    if (UNLIKELY(borrowed_meanwhile))
        stream_release(borrowed_meanwhile);
}

/* stream_borrow, where that has nothing to do but take it. Otherwise NULL. */
HOT_INLINE struct stream *stream_take_if_ready(struct thread *thread)
{
    struct stream *stream = thread->stream;
    stream_take(thread);
    if (LIKELY(stream &&
               stream->epoch == atomic_load_explicit(&session.epoch, memory_order_relaxed) &&
               stream_has_room(stream)))
        return stream;
    stream_give_back(thread, stream);
    return NULL;
}

HOT_INLINE void stream_put_time(struct stream *stream, uint64_t ticks)
{
    uint64_t elapsed = ticks - stream->last_ticks;
    /* The counters of two processors can differ by a few ticks. */
    if (UNLIKELY((int64_t)elapsed < 0))
        elapsed = 0;
    stream->last_ticks += elapsed;
    uint8_t *out = stream->last_time;
    for (; UNLIKELY(elapsed >= 0x4000); elapsed >>= 7)
        *--out = (uint8_t)(elapsed | 0x80);
    /* One byte or two is a toss-up, so it is not left to a branch. */
    unsigned has_second = elapsed >= 0x80;
    out[-1] = (uint8_t)(elapsed | has_second << 7);
    out[-2] = (uint8_t)(elapsed >> 7);
    stream->last_time = out - 1 - has_second;
}

HOT_INLINE void stream_publish(struct stream *stream, uint8_t *end)
{
    stream->next_record = end;
    __atomic_store_n(&stream->slot->records_size, (uint32_t)(end - stream->records),
                     __ATOMIC_RELEASE);
}

#endif
