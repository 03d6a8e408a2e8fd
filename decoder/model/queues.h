/* The commands that are not known to have finished, and the user events that hold them up. A
 * command is known to have finished once the program has waited for it, or has been told so. */
#ifndef DECODER_MODEL_QUEUES_H
#define DECODER_MODEL_QUEUES_H

#include "decoder/model/host_ranges.h"
#include "decoder/model/objects.h"

struct pending {
    struct call_mark call;
    uint64_t start_ns;
    bool is_done;
    bool is_launch;
    bool blocks;
    union {
        struct {
            struct object_link kernel;
            uint64_t work_items; /* 0 if unknown */
        };
        struct host_range host[2]; /* the program's memory that it reads or writes */
    };
};

struct queue {
    struct object_link object;
    bool is_out_of_order;
    size_t first;                    /* those before it are done */
    VECTOR(struct pending) commands; /* oldest first; only the latest few hundred */
};

/* A user event whose status has not been set. */
struct gate {
    struct handle event;
    struct call_mark created;
    struct call_mark first_waiter;
};

enum { MOST_GATES = 64 };

/* Starts zeroed. */
struct queues {
    VECTOR(struct queue *) all;
    struct gate gates[MOST_GATES];
    uint64_t closed_slots;
};

/* Each follows the objects_ function of the same name. */
void queues_enter(struct queues *queues, const struct objects *objects, const struct call *call,
                  const struct roles *roles);
void queues_end(struct queues *queues, const struct objects *objects, const struct call *call,
                const struct roles *roles);
void queues_forget(struct queues *queues);
void queues_free(struct queues *queues);

struct pending_cursor {
    size_t queue, command;
};

/* Steps through the pending commands of every queue. The cursor starts zeroed. */
const struct pending *queues_next_pending(const struct queues *queues,
                                          struct pending_cursor *cursor);
/* A user event that this call cannot finish without, or NULL. */
const struct gate *queues_gate_of(const struct queues *queues, const struct objects *objects,
                                  const struct call *call, const struct roles *roles);
/* The same for an event, which may be NULL. */
const struct gate *queues_gate_of_event(const struct queues *queues, const struct object *event);

#endif
