/* What the parts of the planner share while they read a trace.
 *
 * A call takes its position when it is entered, and becomes steps when it ends and its outputs are
 * known. Terms and needs belong to the next step that is added. */
#ifndef DECODER_REPLAY_BUILDER_H
#define DECODER_REPLAY_BUILDER_H

#include "cltrace/api/transfers.h"
#include "decoder/read/word_map.h"
#include "decoder/replay/plan.h"

/* What is known of a variable so far. */
struct known {
    int32_t references;
    uint32_t last_count;  /* the step that last retained or released it */
    uint32_t last_change; /* the step that last built it, added to it, or waited for it */
    /* Of an event: its queue and its command's position. Of a queue: all before this is done. */
    uint32_t queue;
    uint64_t position;
    bool is_complete, is_out_of_order, is_written;
    struct image_facts image;
    /* Of a kernel: the step that set each argument. Of a queue: its loans, from `first_item`. */
    VECTOR(uint32_t) items;
    size_t first_item;
};

struct enqueued {
    uint32_t step, queue, event;
    uint32_t event_term; /* where an event can still be asked for */
    uint64_t position;
};

/* A region that starts `region.start` bytes into a variable. Pitches may be variables too. */
struct place {
    uint32_t base, row_pitch, slice_pitch;
    struct region region;
};

/* Host memory that a command uses, or that it has mapped. */
struct loan {
    struct enqueued command;
    struct place place;
    uint64_t address, call; /* as recorded */
    uint32_t hidden;        /* the earlier mapping at the same address */
    bool is_read, is_checkable, is_writable, is_blocking;
};

struct datum {
    uint64_t address, size, hash;
};

struct open_call {
    const struct call *call;
    uint64_t position;
    uint64_t calls, movers; /* the builder's, once it was entered */
    bool stays_whole, is_injected;
    struct datum stored, read_back;
};

struct builder {
    struct plan *plan;
    VECTOR(struct known) known;
    VECTOR(struct open_call) open;
    VECTOR(struct loan) loans;
    VECTOR(struct place) shared; /* live allocations, at their recorded addresses */
    struct word_map handles, sync_points, copies;
    struct word_map reads, mappings; /* a loan's index and 1, by recorded address */
    uint32_t functions[FN_COUNT];
    uint32_t name_counts[VARIABLE_KIND_COUNT];
    uint32_t claimed_terms, claimed_needs;
    uint64_t position;
    uint64_t calls, movers; /* entered so far; a mover can change what a wait waits for */
    uint64_t fp;
};

/* A call on its way to becoming a step. */
struct draft {
    struct builder *builder;
    const struct call *call;
    const struct open_call *open;
    uint64_t position;
    bool succeeded;
    bool is_split;        /* it is enqueued where it began, and waited for where it ended */
    const char *obstacle; /* why it cannot be replayed */
    bool is_given[API_MAX_PARAMS];
    struct term given[API_MAX_PARAMS]; /* terms that do not come from the recorded value */
    uint32_t term_of[API_MAX_PARAMS];
    struct place places[ROLE_FREE + 1];
    uint32_t result;
    struct enqueued command;
};

/* builder.c */
uint64_t builder_next_position(struct builder *builder);
uint32_t builder_add_variable(struct builder *builder, enum variable_kind kind, unsigned of);
uint32_t builder_variable_of(struct builder *builder, struct handle handle);
/* 0 unless a step sets it. */
uint32_t builder_defined(struct builder *builder, struct handle handle);
bool builder_is_of_kind(const struct builder *builder, uint32_t variable, enum handle_kind kind);
uint32_t builder_add_term(struct builder *builder, struct term term);
/* Equal bytes give the same copy. */
struct term builder_bytes(struct builder *builder, enum term_kind kind, const uint8_t *bytes,
                          size_t size);
void builder_need(struct builder *builder, uint32_t step);
uint32_t builder_add_step(struct builder *builder, struct plan_step step);
/* A call that the program did not make. Its status is not compared. */
uint32_t builder_add_call(struct builder *builder, enum function_id function, uint64_t position);
/* `what` must last. `call` may be NULL. */
void builder_limit(struct builder *builder, const char *what, const struct call *call);

static inline struct known *known(const struct builder *builder, uint32_t variable)
{
    return &builder->known.items[variable];
}

static inline struct plan_step *builder_step(const struct builder *builder, uint32_t step)
{
    return &builder->plan->steps.items[step];
}

static inline struct term number_term(uint64_t number)
{
    return (struct term){.kind = TERM_NUMBER, .type = VALUE_UNSIGNED, .number = number};
}

static inline struct term variable_term(uint32_t variable, uint64_t offset)
{
    return (struct term){.kind = TERM_VARIABLE, .variable = variable, .number = offset};
}

static inline void draft_give(struct draft *draft, unsigned position, struct term term)
{
    draft->is_given[position] = true;
    draft->given[position] = term;
}

/* calls.c */
void calls_add(struct builder *builder, const struct open_call *open);

/* arguments.c */
void arguments_add(struct draft *draft);

/* host_memory.c: the steps before and after a call that lends or maps memory. */
void host_memory_before(struct draft *draft);
void host_memory_after(struct draft *draft);
void host_memory_read_back(struct builder *builder, struct open_call *inside, struct datum hash);
/* Frees what the queue's commands are known to be done with, thanks to the step `wait`. */
void host_memory_reclaim(struct builder *builder, uint32_t queue, uint32_t wait);
/* False unless the address is in a shared allocation. */
bool host_memory_find_shared(const struct builder *builder, uint64_t address, struct term *term);

/* order.c: what has completed, and the waits that one thread needs to stand for many. */
void order_enter(struct builder *builder, const struct call *call);
void order_place(struct draft *draft);
void order_after(struct draft *draft);
void order_callback_ended(struct builder *builder, const struct call *callback);
/* The driver has returned from this call, though the trace has yet to say so. */
void order_wait_is_over(struct builder *builder, struct open_call *open);
bool order_is_done(const struct builder *builder, const struct enqueued *command);
/* Adds a wait unless the command is known to be done. Returns that step, or 0. */
uint32_t order_await(struct builder *builder, struct enqueued *command);
bool order_is_blocking(const struct call *call);

/* gates.c: changes the plan's order so that no wait depends on a later step. */
void gates_open_in_time(const struct builder *builder);

#endif
