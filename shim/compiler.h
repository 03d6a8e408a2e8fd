/* Hints for the recording path. */
#ifndef SHIM_COMPILER_H
#define SHIM_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HOT_INLINE static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

#endif
