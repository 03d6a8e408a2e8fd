/* Times are ticks of the processor's counter, whose rate the header holds. */
#ifndef SHIM_RECORD_CLOCK_H
#define SHIM_RECORD_CLOCK_H

#include "shim/arch/arch.h"
#include "shim/compiler.h"
#include "shim/os/os.h"

extern bool clock_uses_counter;

HOT_INLINE uint64_t clock_ticks(void)
{
    return LIKELY(clock_uses_counter) ? arch_ticks() : os_monotonic_ns();
}

void clock_start(struct trace_header *header);
/* Measures the rate again, over the whole run so far. */
void clock_calibrate(struct trace_header *header);
uint64_t clock_ticks_per_millisecond(const struct trace_header *header);

#endif
