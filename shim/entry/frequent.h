/* call_trace, compiled for one function. */
#ifndef SHIM_ENTRY_FREQUENT_H
#define SHIM_ENTRY_FREQUENT_H

#include <stdint.h>

#define FREQUENT(row) uint64_t trace_##row(uint64_t *words, uintptr_t site);
#include "shim/entry/frequent.def"
#undef FREQUENT

#endif
