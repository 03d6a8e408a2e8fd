#include "shim/record/clock.h"

bool clock_uses_counter;

static const uint64_t one_ns_per_tick = UINT64_C(1) << 32;
static _Atomic uint64_t calibrated_over;

struct instant {
    uint64_t ticks, ns;
};

/* The tightest of a few tries, since the thread can be interrupted between the two clocks. */
static struct instant read_both_clocks(void)
{
    struct instant best = {0};
    uint64_t best_width = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = clock_ticks();
        uint64_t ns = os_monotonic_ns();
        uint64_t width = clock_ticks() - before;
        if (width < best_width) {
            best_width = width;
            best = (struct instant){before + width / 2, ns};
        }
    }
    return best;
}

void clock_start(struct trace_header *header)
{
    clock_uses_counter = arch_has_ticks();
    struct instant now = read_both_clocks();
    header->start_ticks = now.ticks;
    header->start_monotonic_ns = now.ns;
    header->start_unix_ns = os_unix_ns();
    header->ns_per_tick = one_ns_per_tick;
    calibrated_over = 0;
}

void clock_calibrate(struct trace_header *header)
{
    if (!clock_uses_counter || clock_ticks() - header->start_ticks < 2 * calibrated_over)
        return;
    struct instant now = read_both_clocks();
    uint64_t ticks = now.ticks - header->start_ticks, ns = now.ns - header->start_monotonic_ns;
    calibrated_over = ticks;
    for (; ns > UINT32_MAX; ns >>= 1)
        ticks >>= 1;
    if (ticks && (ns << 32) / ticks)
        __atomic_store_n(&header->ns_per_tick, (ns << 32) / ticks, __ATOMIC_RELAXED);
}

uint64_t clock_ticks_per_millisecond(const struct trace_header *header)
{
    const uint64_t millisecond = 1000000 * one_ns_per_tick;
    uint64_t rate = __atomic_load_n(&header->ns_per_tick, __ATOMIC_RELAXED);
    /* The header reads as zeros once someone has emptied the file. */
    return millisecond / (rate ? rate : one_ns_per_tick);
}
