#include "decoder/model/device_clock.h"

#include <stdlib.h>

enum { BATCH_SIZE = 2048, MAX_REFINEMENTS = 32 };

static const double max_drift = 0.01, tolerance_ns = 0.5;

/* host = host_base + offset + rate * (raw - raw_base). The bases keep the doubles exact. */
struct line {
    uint64_t raw_base, host_base;
    double offset, rate;
};

struct point {
    double raw, host;
};

static struct point point_at(const struct line *line, uint64_t raw, uint64_t host)
{
    return (struct point){(double)(int64_t)(raw - line->raw_base),
                          (double)(int64_t)(host - line->host_base)};
}

static double offset_through(struct point point, double rate)
{
    return point.host - rate * point.raw;
}

static uint64_t earliest_stamp(const struct device_command *command, bool trusts_queued)
{
    const struct command_times *raw = &command->raw;
    return trusts_queued && raw->queued && raw->queued < raw->start ? raw->queued : raw->start;
}

/* The enqueue that pushes the line highest, and the sighting that pushes it lowest. */
static void find_tightest(const struct line *line, const struct device_command *commands,
                          size_t count, bool trusts_queued, struct point *floor,
                          struct point *ceiling)
{
    for (size_t i = 0; i < count; i++) {
        const struct device_command *command = &commands[i];
        struct point below =
            point_at(line, earliest_stamp(command, trusts_queued), command->enqueue_ns);
        struct point above = point_at(line, command->raw.end, command->seen_ns);
        if (i == 0 || offset_through(below, line->rate) > offset_through(*floor, line->rate))
            *floor = below;
        if (i == 0 || offset_through(above, line->rate) < offset_through(*ceiling, line->rate))
            *ceiling = above;
    }
}

/* The room between floor and ceiling is concave in the rate, so Newton's method walks to the
 * nearest rate that leaves some, and turns back only if there is none. The line then rests on the
 * floor, because a command is queued soon after its call begins but may be seen late. */
static bool fit(struct line *line, const struct device_command *commands, size_t count,
                bool trusts_queued)
{
    *line = (struct line){commands->raw.start, commands->enqueue_ns, 0, 1};
    double last_step = 0;
    for (unsigned i = 0; i < MAX_REFINEMENTS; i++) {
        struct point floor = {0}, ceiling = {0};
        find_tightest(line, commands, count, trusts_queued, &floor, &ceiling);
        line->offset = offset_through(floor, line->rate);
        if (line->offset <= offset_through(ceiling, line->rate) + tolerance_ns)
            return true;
        if (ceiling.raw == floor.raw)
            return false;
        double rate = (ceiling.host - floor.host) / (ceiling.raw - floor.raw);
        double step = rate - line->rate;
        if (step * last_step < 0 || rate < 1 - max_drift || rate > 1 + max_drift)
            return false;
        last_step = step;
        line->rate = rate;
    }
    return false;
}

static uint64_t map_between(const struct line *line, uint64_t raw, uint64_t earliest,
                            uint64_t latest)
{
    struct point point = point_at(line, raw, earliest);
    double later = line->offset + line->rate * point.raw - point.host + 0.5;
    if (later <= 0)
        return earliest;
    return later < (double)(latest - earliest) ? earliest + (uint64_t)later : latest;
}

static void place(struct device_clock *clock, const struct line *line,
                  struct device_command *command)
{
    const struct command_times *raw = &command->raw;
    struct command_times *host = &command->host;
    uint64_t earliest = command->enqueue_ns, latest = command->seen_ns;
    /* What followed on the device does so here too, where one line gives way to the next. */
    if (raw->start >= clock->last_raw_end && clock->last_end > earliest)
        earliest = clock->last_end < latest ? clock->last_end : latest;
    host->start = map_between(line, raw->start, earliest, latest);
    host->end = map_between(line, raw->end, host->start, latest);
    host->queued = map_between(line, raw->queued, command->enqueue_ns, host->start);
    host->submit = map_between(line, raw->submit, host->queued, host->start);
    clock->last_raw_end = raw->end;
    clock->last_end = host->end;
}

static void tell_batch(struct device_clock *clock, const struct activity_listener *listener)
{
    struct device_command *next = clock->batch.items;
    size_t left = clock->batch.count;
    /* Doubling after each success keeps the work linear for a clock that jumps about. */
    for (size_t count = left; left > 0; count = 2 * count < left ? 2 * count : left) {
        struct line line;
        bool fits;
        while (!(fits = fit(&line, next, count, true) || fit(&line, next, count, false)) &&
               count > 1)
            count /= 2;
        for (const struct device_command *end = next + count; next < end; next++, left--) {
            next->is_squeezed = !fits;
            place(clock, &line, next);
            listener->command(listener->state, next);
        }
    }
    clock->batch.count = 0;
}

void device_clock_add(struct device_clock *clock, const struct device_command *command,
                      const struct activity_listener *listener)
{
    *VECTOR_PUSH(clock->batch) = *command;
    if (clock->batch.count == BATCH_SIZE)
        tell_batch(clock, listener);
}

void device_clock_finish(struct device_clock *clock, const struct activity_listener *listener)
{
    tell_batch(clock, listener);
    free(clock->batch.items);
}
