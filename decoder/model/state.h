/* The traced process as of the latest event: all the models, fed together. Calls that a driver
 * makes inside another call are its own affair, and change nothing here. */
#ifndef DECODER_MODEL_STATE_H
#define DECODER_MODEL_STATE_H

#include "decoder/model/faults.h"
#include "decoder/model/installation.h"
#include "decoder/model/queues.h"

struct state {
    const struct trace *trace;
    role_table roles;
    struct objects objects;
    struct queues queues;
    struct faults faults;
    struct installation installation;
    struct ending ending;
    struct note *process; /* NULL if the trace has lost it */
    uint64_t now_ns;
    struct word_map injected_by_thread; /* the latest call that --inject failed */
    bool is_fork;
    bool is_exiting;
    uint64_t exit_ns;
    bool has_unseen_calls; /* the program can reach the driver past the tracer */
};

void state_init(struct state *state, const struct trace *trace);
void state_observe(struct state *state, const struct event *event);
/* After the last event. */
void state_conclude(struct state *state);
/* Before trace_close. */
void state_free(struct state *state);

static inline bool call_is_programs(const struct call *call)
{
    return !call_is_callback(call) && (!call->parent || call_is_callback(call->parent));
}

static inline bool state_is_injected(const struct state *state, const struct call *call)
{
    return word_map_get(&state->injected_by_thread, call->thread) == call->index;
}

static inline bool state_was_exiting(const struct state *state, uint64_t time_ns)
{
    return state->is_exiting && state->exit_ns <= time_ns;
}

/* The value of a recorded environment variable, or NULL. */
const char *state_setting(const struct state *state, const char *name);
/* The platform that a call goes to, or NULL. */
const struct described *state_platform_of(struct state *state, const struct call *call);

#endif
