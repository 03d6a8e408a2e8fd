#include "shim/thread.h"

#include <string.h>

#include "shim/record/note.h"
#include "shim/record/stream.h"
#include "shim/session.h"

static struct pool threads;

static struct thread *take(void)
{
    struct thread *thread = pool_take(&threads);
    if (!thread && (thread = os_allocate(sizeof *thread)))
        pool_add(&threads, &thread->pooled);
    return thread;
}

static void join_trace(struct thread *thread)
{
    thread->generation = session.generation;
    thread->number = ++session.thread_count;
    thread->system_id = 0;
    thread->stream = NULL;
    thread->depth = 0;
    thread->own_call = NULL;
    thread->is_loading = false;
}

struct thread *thread_get(void)
{
    struct thread *thread = os_current_thread();
    if (!thread && (thread = take()))
        os_thread_adopt(thread);
    return thread;
}

struct thread *thread_in_trace(void)
{
    struct thread *thread = session_is_started() ? thread_get() : NULL;
    if (thread && thread->generation != session.generation)
        join_trace(thread);
    if (thread && !thread->system_id)
        thread->system_id = os_thread_id();
    return thread;
}

struct thread *thread_reserve(void)
{
    struct thread *thread = take();
    if (thread)
        join_trace(thread);
    return thread;
}

void thread_release(struct thread *thread)
{
    thread->generation = 0;
    thread->stream = NULL;
    thread->passage_count = 0;
    thread->depth = thread->early_depth = 0;
    thread->is_watched = thread->is_drivers = thread->is_loading = false;
    memset(thread->readable_pages, 0, sizeof thread->readable_pages);
    pool_give_back(&threads, &thread->pooled);
}

void thread_ended(struct thread *thread)
{
    if (!session_is_started() || thread->generation != session.generation || !thread->stream)
        return;
    note_write(NOTE_thread_end, NULL, 0);
    struct stream *stream = thread->stream;
    thread->stream = NULL;
    stream_release(stream);
}
