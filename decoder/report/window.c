#include "decoder/report/window.h"

#include <stdlib.h>

#include "decoder/report/lookahead.h"
#include "decoder/support/memory.h"

enum { MEMORY_LIMIT = 24 << 20, FIRST_CAPACITY = 16 };

/* A call that left the ring while it was open. */
struct departure {
    const struct call *call;
    bool is_given; /* whole, thanks to the lookahead */
};

struct window {
    window_consumer *consume;
    void *state;
    struct event *ring;
    size_t capacity; /* a power of two */
    size_t first, count;
    /* An open call with nothing before or after it. Mostly its end comes next, so it is kept out of
     * the ring; the reader keeps it alive until then. */
    struct call *alone;
    uint64_t weight; /* of the notes and ended calls in the ring */
    struct lookahead *lookahead;
    VECTOR(struct departure) departures;
};

struct window *window_open(const struct trace *trace, window_consumer *consume, void *state)
{
    struct window *window = allocate(1, sizeof *window);
    window->consume = consume;
    window->state = state;
    window->lookahead = lookahead_open(trace);
    window->capacity = FIRST_CAPACITY;
    window->ring = allocate(window->capacity, sizeof *window->ring);
    return window;
}

static struct event *held_at(const struct window *window, size_t position)
{
    return &window->ring[(window->first + position) & (window->capacity - 1)];
}

static uint64_t weight_of(const struct event *event)
{
    uint64_t weight = sizeof *event;
    if (event->kind == EVENT_NOTE) {
        weight += sizeof *event->note;
        for (unsigned i = 0; i < event->note->layout->field_count; i++)
            weight += event->note->fields[i].size;
    } else if (event->kind == EVENT_END) {
        const struct call *call = event->call;
        weight += sizeof *call + call->stack_depth * sizeof *call->stack;
        for (unsigned i = 0; i < call->function->param_count; i++)
            weight += call->args[i].state == CONTENT_PRESENT ? call->args[i].size : 0;
    }
    return weight;
}

static void drop_first(struct window *window)
{
    struct event *event = held_at(window, 0);
    if (event->call)
        call_release(event->call);
    if (event->kind == EVENT_NOTE)
        free((struct note *)event->note);
    window->first++;
    window->count--;
}

void window_close(struct window *window)
{
    while (window->count)
        drop_first(window);
    lookahead_close(window->lookahead);
    free(window->departures.items);
    free(window->ring);
    free(window);
}

static void grow(struct window *window)
{
    struct event *ring = allocate(2 * window->capacity, sizeof *ring);
    for (size_t i = 0; i < window->count; i++)
        ring[i] = *held_at(window, i);
    free(window->ring);
    window->ring = ring;
    window->capacity *= 2;
    window->first = 0;
}

static void hold(struct window *window, const struct event *event)
{
    if (window->count == window->capacity)
        grow(window);
    struct event *held = held_at(window, window->count++);
    *held = *event;
    if (event->call)
        call_retain(event->call);
    if (event->kind == EVENT_NOTE)
        held->note = note_copy(event->note);
}

static bool is_open(const struct event *event)
{
    return event->kind == EVENT_ENTER && event->call->outcome == CALL_OPEN;
}

static void give_open_call(struct window *window, const struct event *entry)
{
    struct event end = *entry;
    end.kind = EVENT_END;
    end.call = lookahead_find_end(window->lookahead, entry->call);
    *VECTOR_PUSH(window->departures) = (struct departure){entry->call, end.call != NULL};
    window->consume(window->state, end.call ? &end : entry);
    if (end.call)
        call_release(end.call);
}

static void give_first(struct window *window)
{
    struct event *event = held_at(window, 0);
    if (is_open(event)) {
        give_open_call(window, event);
    } else {
        if (event->kind == EVENT_ENTER)
            event->kind = EVENT_END;
        uint64_t weight = window->count > 1 ? weight_of(event) : window->weight;
        window->weight -= weight < window->weight ? weight : window->weight;
        window->consume(window->state, event);
    }
    drop_first(window);
}

static void give_out(struct window *window, uint64_t stale_before_ns)
{
    while (window->count) {
        const struct event *first = held_at(window, 0);
        if (is_open(first) && first->time_ns >= stale_before_ns && window->weight <= MEMORY_LIMIT)
            return;
        give_first(window);
    }
}

static void hold_lone_call(struct window *window)
{
    struct call *call = window->alone;
    window->alone = NULL;
    if (call)
        hold(window, &(struct event){.kind = EVENT_ENTER,
                                     .time_ns = call->start_ns,
                                     .thread = call->thread,
                                     .call = call});
}

/* Its call is NULL for one that is still in the ring. */
static struct departure take_departure(struct window *window, const struct call *call)
{
    struct departure *departures = window->departures.items;
    for (size_t i = 0; i < window->departures.count; i++) {
        if (departures[i].call == call) {
            struct departure found = departures[i];
            departures[i] = departures[--window->departures.count];
            return found;
        }
    }
    return (struct departure){0};
}

static void add_to_ring(struct window *window, const struct event *event)
{
    hold_lone_call(window);
    struct departure departure = {0};
    if (event->kind == EVENT_END)
        departure = take_departure(window, event->call);
    if (departure.is_given)
        return;
    /* A call that was passed over takes a new place, where it ended. */
    if (event->kind != EVENT_END || departure.call)
        hold(window, event);
    if (event->kind == EVENT_ENTER)
        return;
    if (window->count > 1)
        window->weight += weight_of(event);
    give_out(window, 0);
}

void window_add(struct window *window, const struct event *event)
{
    if (event->kind == EVENT_ENTER && !window->count && !window->alone) {
        window->alone = event->call;
    } else if (event->kind == EVENT_END && event->call == window->alone) {
        window->alone = NULL;
        window->consume(window->state, event);
    } else {
        add_to_ring(window, event);
    }
}

void window_pass_over(struct window *window, uint64_t time_ns)
{
    hold_lone_call(window);
    give_out(window, time_ns);
}
