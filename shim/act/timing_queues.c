#include "shim/act/timing_queues.h"

#include <utlist.h>

#include "shim/act/timing_results.h"
#include "shim/lock.h"
#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/file.h"
#include "shim/record/note_encoding.h"
#include "shim/settings.h"
#include "shim/slab.h"

enum {
    BUCKETS = 1021,
    MAX_PENDING = 1 << 18,
    BRIEF_MISSES = 8,
    LIKELY_UNFINISHED = 8,  /* of a queue's latest commands, while the program is enqueuing */
    QUERIES_IN_A_ROW = 256, /* commands, whose events are then still in the cache */
    PATIENCE_MS = 10,
    MAX_ROUNDS = 3, /* so that no thread is kept sweeping for others */
    EXIT_LOCK_TRIES = 100,
};

struct pending {
    struct pending *prev, *next;
    struct timed_command timed;
    uint64_t ticks; /* when it was enqueued */
};

/* These outlive a fork, since the child still has the queues. */
static struct timed_queue *_Atomic buckets[BUCKETS];
static _Atomic uint64_t last_number;

static struct lock lock;
static struct {
    uint32_t generation;
    struct timed_queue *busy;
    size_t busy_count, pending_count;
    struct slab queue_slab, pending_slab;
} shared;

bool timing_is_on(void)
{
    /* Each act asks, but a bad value is to be reported once. */
    static bool is_read, is_on;
    if (!is_read)
        is_on = setting_switch(SETTING_device_timing, false);
    is_read = true;
    return is_on;
}

static COLD void forget_parents_commands(void)
{
    shared = (__typeof__(shared)){.generation = session.generation};
    for (size_t i = 0; i < BUCKETS; i++) {
        for (struct timed_queue *queue = buckets[i]; queue; queue = queue->same_bucket) {
            queue->pending = NULL;
            queue->pending_count = 0;
            queue->is_being_swept = false;
        }
    }
}

static void enter(void)
{
    lock_take(&lock);
    if (shared.generation != session.generation)
        forget_parents_commands();
}

static void leave(void)
{
    lock_release(&lock);
}

struct timed_queue *timed_queue_find(uint64_t handle)
{
    struct timed_queue *queue = buckets[handle % BUCKETS];
    while (queue && queue->handle != handle)
        queue = queue->same_bucket;
    return queue;
}

static COLD struct timed_queue *add_queue(struct library *library, uint64_t handle)
{
    enter();
    struct timed_queue *queue = timed_queue_find(handle);
    if (!queue && (queue = slab_take(&shared.queue_slab, sizeof *queue))) {
        *queue = (struct timed_queue){.handle = handle,
                                      .library = library,
                                      .references = 1,
                                      .same_bucket = buckets[handle % BUCKETS]};
        buckets[handle % BUCKETS] = queue;
    }
    leave();
    return queue;
}

struct timed_queue *timed_queue_get(const struct call *call, uint64_t handle)
{
    struct timed_queue *queue = timed_queue_find(handle);
    return queue ? queue : add_queue(library_of(call), handle);
}

uint64_t queue_of_event(struct library *library, uint64_t event)
{
    cl_command_queue queue = NULL;
    (void)LIBRARY_STATUS(library, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof queue,
                         WORD_OF(&queue), 0);
    return WORD_OF(queue);
}

static bool append(struct timed_queue *queue, uint64_t number, uint64_t event, uint64_t ticks)
{
    struct pending *command = shared.pending_count < MAX_PENDING
                                  ? slab_take(&shared.pending_slab, sizeof *command)
                                  : NULL;
    if (!command)
        return false;
    *command = (struct pending){.timed = {number, event}, .ticks = ticks};
    DL_APPEND(queue->pending, command);
    shared.pending_count++;
    if (queue->pending_count++ == 0) {
        DL_APPEND(shared.busy, queue);
        shared.busy_count++;
    }
    return true;
}

static void remove_oldest(struct timed_queue *queue)
{
    struct pending *command = queue->pending;
    DL_DELETE(queue->pending, command);
    slab_give_back(&shared.pending_slab, command);
    shared.pending_count--;
    if (--queue->pending_count == 0) {
        DL_DELETE(shared.busy, queue);
        shared.busy_count--;
    }
}

__attribute__((flatten)) void timed_queue_add(const struct call *call, uint64_t handle,
                                              uint64_t event)
{
    struct timed_queue *queue = timed_queue_get(call, handle);
    bool is_listed = false;
    if (LIKELY(queue)) {
        enter();
        uint64_t number = last_number + 1;
        atomic_store_explicit(&last_number, number, memory_order_release);
        is_listed = append(queue, number, event, call->entry_ticks);
        leave();
        /* Dated back, since another thread may have noted its times already. */
        NOTE_WRITE_AT(call->entry_ticks,
                      command, [FIELD_command_command] = field_in_series(SERIES_ENQUEUED, number),
                      [FIELD_command_queue] = field_in_series(SERIES_QUEUE, handle));
        if (UNLIKELY(!is_listed))
            command_note_untimed(number, CL_OUT_OF_HOST_MEMORY, false);
    }
    if (UNLIKELY(!is_listed))
        (void)LIBRARY_STATUS(library_of(call), clReleaseEvent, event);
}

bool timed_queue_holds(const struct timed_queue *queue, uint64_t event)
{
    struct pending *command;
    enter();
    DL_SEARCH_SCALAR(queue->pending, command, timed.event, event);
    leave();
    return command;
}

uint64_t timing_latest_command(void)
{
    return last_number;
}

void timed_queue_has_finished(struct timed_queue *queue, uint64_t command)
{
    if (command > queue->finished_up_to)
        queue->finished_up_to = command;
}

/* From here on the lock is held, except inside the driver. */

static void drop_oldest(struct timed_queue *queue, size_t count, enum sweep sweep)
{
    while (count > 0) {
        uint64_t events[COMMAND_BATCH_SIZE];
        size_t taken = 0;
        for (; taken < COMMAND_BATCH_SIZE && count > 0; count--) {
            events[taken++] = queue->pending->timed.event;
            remove_oldest(queue);
        }
        leave();
        if (sweep != SWEEP_AT_EXIT)
            events_release(queue->library, events, taken);
        enter();
    }
}

/* Notes some of the oldest commands, if they are known to have finished. Returns how many. A
 * driver is quicker at many queries and then many releases than at the two in turns. */
static size_t collect_finished(const struct timed_queue *queue)
{
    const struct pending *command = queue->pending;
    size_t total = 0, count = COMMAND_BATCH_SIZE;
    while (count == COMMAND_BATCH_SIZE && total < QUERIES_IN_A_ROW) {
        struct timed_command batch[COMMAND_BATCH_SIZE];
        for (count = 0; command && count < COMMAND_BATCH_SIZE &&
                        command->timed.number <= queue->finished_up_to;
             command = command->next)
            batch[count++] = command->timed;
        if (count > 0) {
            leave();
            total += count = commands_note_finished(queue->library, batch, count);
            enter();
        }
    }
    return total;
}

/* In order, one finished command vouches for all before it. Asks about the one that has `later`
 * commands after it, and returns whether that has finished. */
static bool probe(struct timed_queue *queue, size_t later)
{
    if (queue->is_out_of_order || queue->pending_count <= later + 1)
        return false;
    const struct pending *probed = queue->pending->prev;
    while (later-- > 0)
        probed = probed->prev;
    if (probed->timed.number <= queue->finished_up_to)
        return false;
    leave();
    bool has_finished = command_status(queue->library, probed->timed) == CL_COMPLETE;
    enter();
    if (has_finished)
        timed_queue_has_finished(queue, probed->timed.number);
    return has_finished;
}

/* Unfinished commands of an out-of-order queue go to the back, so that brief sweeps get round to
 * all. */
static void sweep_once(struct timed_queue *queue, enum sweep sweep)
{
    bool lets_go = sweep == SWEEP_AND_LET_GO && queue->references <= 0;
    size_t misses = sweep <= SWEEP_BRIEFLY ? BRIEF_MISSES : SIZE_MAX;
    bool leaves_the_latest = probe(queue, sweep == SWEEP_IN_PASSING ? LIKELY_UNFINISHED : 0);
    for (ptrdiff_t left = (ptrdiff_t)queue->pending_count; left > 0 && misses > 0;) {
        struct pending *command = queue->pending;
        if (leaves_the_latest && command->timed.number > queue->finished_up_to)
            return;
        size_t done = collect_finished(queue);
        left -= done ? (ptrdiff_t)done : 1;
        if (!done) {
            leave();
            done = command_note_if_ended(queue->library, command->timed) || lets_go;
            enter();
        }
        if (done) {
            drop_oldest(queue, done, sweep);
        } else if (queue->is_out_of_order) {
            DL_DELETE(queue->pending, command);
            DL_APPEND(queue->pending, command);
            misses--;
        } else {
            return;
        }
    }
}

/* On NVIDIA, collecting costs a third as much after a wait, so one is given time to come. */
static bool is_overdue(const struct pending *oldest)
{
    return clock_ticks() - oldest->ticks > PATIENCE_MS * clock_ticks_per_millisecond(file_header);
}

static void sweep_queue(struct timed_queue *queue, enum sweep sweep)
{
    if (sweep == SWEEP_IN_PASSING && !(queue->pending && is_overdue(queue->pending)))
        return;
    queue->needs_another_sweep = true;
    if (queue->is_being_swept)
        return;
    queue->is_being_swept = true;
    for (unsigned round = 0; round < MAX_ROUNDS && queue->needs_another_sweep; round++) {
        queue->needs_another_sweep = false;
        sweep_once(queue, sweep);
    }
    queue->is_being_swept = false;
}

void timed_queues_sweep(struct timed_queue *queue, enum sweep sweep)
{
    struct shield shield;
    enter();
    if (!shared.busy) {
        leave();
        return;
    }
    shield_raise(&shield);
    if (queue)
        sweep_queue(queue, sweep);
    /* The list changes meanwhile, so it is turned and not walked. */
    for (size_t left = queue ? 0 : shared.busy_count; left > 0 && shared.busy; left--) {
        struct timed_queue *first = shared.busy;
        DL_DELETE(shared.busy, first);
        DL_APPEND(shared.busy, first);
        sweep_queue(first, sweep);
    }
    leave();
    shield_lower(&shield);
}

bool call_may_sweep(const struct call *call)
{
    const struct thread *thread = call->thread;
    return call->depth == 0 && (!thread->own_call || thread->own_call == call) &&
           thread == thread_in_trace();
}

void timed_queues_sweep_at_exit(void)
{
    const struct thread *thread = last_number ? thread_in_trace() : NULL;
    if (!thread || thread->depth || thread->own_call || thread->is_drivers)
        return;
    /* A signal handler that exits may have interrupted the lock's holder. */
    for (unsigned tries = 0; !lock_try(&lock); tries++) {
        if (tries == EXIT_LOCK_TRIES)
            return;
        os_yield();
    }
    leave();
    timed_queues_sweep(NULL, SWEEP_AT_EXIT);
}
