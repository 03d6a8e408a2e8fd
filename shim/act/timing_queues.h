/* The queues that device timing knows, and their commands whose times are still to be collected.
 * Collecting only asks the driver questions; it never waits for a command. */
#ifndef SHIM_ACT_TIMING_QUEUES_H
#define SHIM_ACT_TIMING_QUEUES_H

#include "shim/entry/library.h"

enum { QUEUE_LIST_ROOM = 33 };

/* A property list with its final 0. `length` is 0 for none. */
struct queue_list {
    size_t length;
    uint64_t words[QUEUE_LIST_ROOM];
};

/* Never freed: the next queue at the same address takes it over. */
struct timed_queue {
    uint64_t handle;
    struct library *library;
    atomic_bool hides_profiling; /* the program has not asked for it */
    atomic_bool is_out_of_order;
    atomic_int references; /* the program's */
    bool list_was_changed;
    struct queue_list programs_list;

    /* The rest belongs to timing_queues.c. */
    struct timed_queue *same_bucket;
    struct timed_queue *prev, *next; /* among those with pending commands */
    struct pending *pending;         /* the oldest first */
    size_t pending_count;
    _Atomic uint64_t finished_up_to; /* a command's number */
    bool is_being_swept, needs_another_sweep;
};

enum sweep {
    SWEEP_IN_PASSING, /* as briefly, and leaves recent commands for later */
    SWEEP_BRIEFLY,    /* stops after a few unfinished commands */
    SWEEP_FULLY,
    SWEEP_AND_LET_GO, /* also gives up on the commands of queues that the program has released */
    SWEEP_AT_EXIT,    /* releases nothing, since the exit may have interrupted malloc */
};

/* The `set_up` of device timing's acts. */
bool timing_is_on(void);

struct timed_queue *timed_queue_find(uint64_t handle);
/* Finds or adds it. NULL when memory has run out. */
struct timed_queue *timed_queue_get(const struct call *call, uint64_t handle);
/* 0 for a user event or an invalid one. */
uint64_t queue_of_event(struct library *library, uint64_t event);

/* Notes the open call's command in the queue of this handle, and takes over one reference to its
 * event. */
void timed_queue_add(const struct call *call, uint64_t handle, uint64_t event);
/* Whether the shim holds a reference to the event. */
bool timed_queue_holds(const struct timed_queue *queue, uint64_t event);

/* The number of the latest command, on any queue. */
uint64_t timing_latest_command(void);
/* Spares the next sweep asking whether the queue's commands up to this one have finished. */
void timed_queue_has_finished(struct timed_queue *queue, uint64_t command);
/* Notes the times of finished commands: of one queue, or with NULL of all. */
void timed_queues_sweep(struct timed_queue *queue, enum sweep sweep);
/* False where the call may be inside the driver, which could then be holding its own locks. */
bool call_may_sweep(const struct call *call);
/* For a thread that is leaving through exit from the program's own code. */
void timed_queues_sweep_at_exit(void);

#endif
