/* For any other processor: the system's clock, and the floating-point state as fenv.h gives it. */
#ifndef SHIM_ARCH_CPU_H
#define SHIM_ARCH_CPU_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

#define ARCH_ID ARCH_OTHER

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "cltrace needs a little-endian processor");

static inline bool arch_has_ticks(void)
{
    return false;
}

static inline uint64_t arch_ticks(void)
{
    return 0;
}

static inline uint64_t arch_fp_state(void)
{
    return (uint32_t)fegetround() | (uint64_t)fetestexcept(FE_ALL_EXCEPT) << 32;
}

struct arch_fp_environment {
    fenv_t all;
};

static inline void arch_fp_save_and_mask(struct arch_fp_environment *saved)
{
    feholdexcept(&saved->all);
}

static inline void arch_fp_unmask(const struct arch_fp_environment *saved)
{
    (void)saved;
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

static inline void arch_fp_restore(const struct arch_fp_environment *saved)
{
    fesetenv(&saved->all);
}

#endif
