/* Where two threads were inside enqueue calls at once, the trace cannot say whose command came
 * first. A wrong guess can put a command that was waited for behind a user event that is set only
 * later. This pass follows what each command is held up by, and sets such an event in time. */
#include <stdlib.h>

#include "decoder/replay/builder.h"

/* A set of user events: one of them, or the union of two sets. 0 is the empty set. */
struct gate {
    uint32_t event, left, right;
    bool is_open;
};

struct holdups {
    uint32_t all;     /* of an event's command, or of any command in a queue */
    uint32_t barrier; /* of every later command in a queue */
    uint32_t opener;  /* the step that sets a user event */
};

struct pass {
    const struct builder *builder;
    struct holdups *of; /* for each variable */
    bool *is_placed;    /* for each step */
    VECTOR(struct gate) gates;
    step_list order, unopened;
};

static uint32_t add_gate(struct pass *pass, struct gate gate)
{
    *VECTOR_PUSH(pass->gates) = gate;
    return (uint32_t)pass->gates.count - 1;
}

static uint32_t unite(struct pass *pass, uint32_t a, uint32_t b)
{
    if (pass->gates.items[a].is_open || a == b)
        return b;
    if (pass->gates.items[b].is_open)
        return a;
    return add_gate(pass, (struct gate){.left = a, .right = b});
}

static void place(struct pass *pass, uint32_t step)
{
    if (step && !pass->is_placed[step])
        *VECTOR_PUSH(pass->order) = step;
    pass->is_placed[step] = true;
}

static void open_all(struct pass *pass, uint32_t set)
{
    *VECTOR_PUSH(pass->unopened) = set;
    while (pass->unopened.count) {
        struct gate *gate = &pass->gates.items[pass->unopened.items[--pass->unopened.count]];
        if (gate->is_open)
            continue;
        gate->is_open = true;
        place(pass, pass->of[gate->event].opener);
        *VECTOR_PUSH(pass->unopened) = gate->left;
        *VECTOR_PUSH(pass->unopened) = gate->right;
    }
}

static bool waits(const struct plan *plan, const struct plan_step *step)
{
    const struct api_function *function = &api_functions[step->function];
    unsigned blocking = api_blocking_param(function);
    if (blocking == API_NO_PARAM)
        return function->traits & WAITS;
    const struct term *term = step_terms(plan, step);
    while (blocking--)
        term = term_next(term);
    return term->number;
}

static void follow(struct pass *pass, const struct plan_step *step)
{
    const struct plan *plan = pass->builder->plan;
    const struct api_function *function = &api_functions[step->function];
    const struct term *terms = step_terms(plan, step);
    uint32_t set = 0, queue = 0, event = 0;
    bool has_wait_list = false;
    for (const struct term *term = terms; term < terms + step->term_count; term++) {
        if (term->kind == TERM_OUTPUT &&
            builder_is_of_kind(pass->builder, term->variable, KIND_event))
            event = term->variable;
        if (term->kind != TERM_VARIABLE)
            continue;
        if (builder_is_of_kind(pass->builder, term->variable, KIND_queue)) {
            queue = term->variable;
        } else if (builder_is_of_kind(pass->builder, term->variable, KIND_event)) {
            set = unite(pass, set, pass->of[term->variable].all);
            has_wait_list = true;
        }
    }
    bool is_barrier =
        strstr(function->name, "Barrier") || function->id == FN_clEnqueueWaitForEvents;
    bool follows_all = !known(pass->builder, queue)->is_out_of_order ||
                       function->id == FN_clFinish ||
                       (!has_wait_list && (is_barrier || strstr(function->name, "Marker")));
    struct holdups *queued = &pass->of[queue];
    set = unite(pass, set, follows_all ? queued->all : queued->barrier);
    if (queue) {
        queued->all = follows_all ? set : unite(pass, queued->all, set);
        queued->barrier = is_barrier ? set : queued->barrier;
    }
    if (event)
        pass->of[event].all = set;
    if (!step->is_unreturned && waits(plan, step))
        open_all(pass, set);
}

void gates_open_in_time(const struct builder *builder)
{
    struct plan *plan = builder->plan;
    struct pass pass = {.builder = builder,
                        .of = allocate(plan->variables.count, sizeof *pass.of),
                        .is_placed = allocate(plan->steps.count, sizeof *pass.is_placed)};
    add_gate(&pass, (struct gate){.is_open = true});
    for (size_t i = 0; i < plan->order.count; i++) {
        const struct plan_step *step = &plan->steps.items[plan->order.items[i]];
        const struct term *event = step_terms(plan, step);
        if (step->kind == STEP_CALL && step->function == FN_clSetUserEventStatus &&
            step->status == 0 && event->kind == TERM_VARIABLE)
            pass.of[event->variable].opener = plan->order.items[i];
    }
    for (size_t i = 0; i < plan->order.count; i++) {
        const struct plan_step *step = &plan->steps.items[plan->order.items[i]];
        bool is_call = step->kind == STEP_CALL && step->status == 0;
        if (is_call && step->function == FN_clCreateUserEvent && step->result)
            pass.of[step->result].all = add_gate(&pass, (struct gate){.event = step->result});
        else if (is_call && api_functions[step->function].traits & (ENQUEUES | WAITS))
            follow(&pass, step);
        place(&pass, plan->order.items[i]);
    }
    free(plan->order.items);
    plan->order = pass.order;
    free(pass.of);
    free(pass.is_placed);
    free(pass.gates.items);
    free(pass.unopened.items);
}
