#ifndef SHIM_ARCH_CPU_H
#define SHIM_ARCH_CPU_H

#include <stdbool.h>
#include <stdint.h>

#define ARCH_ID ARCH_AARCH64

/* The architecture requires a counter of fixed rate, and Linux lets programs read it. */
static inline bool arch_has_ticks(void)
{
    return true;
}

static inline uint64_t arch_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline uint64_t aarch64_pack_fp(uint64_t fpcr, uint64_t fpsr)
{
    return (uint32_t)fpcr | fpsr << 32;
}

struct arch_fp_environment {
    uint64_t fpcr, fpsr;
};

static inline struct arch_fp_environment aarch64_read_fp(void)
{
    struct arch_fp_environment now;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(now.fpcr), "=r"(now.fpsr));
    return now;
}

static inline uint64_t arch_fp_state(void)
{
    struct arch_fp_environment now = aarch64_read_fp();
    return aarch64_pack_fp(now.fpcr, now.fpsr);
}

static inline void arch_fp_restore(const struct arch_fp_environment *saved)
{
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(saved->fpcr), "r"(saved->fpsr));
}

static inline void arch_fp_save_and_mask(struct arch_fp_environment *saved)
{
    const uint64_t all_traps = 0x9f00;
    *saved = aarch64_read_fp();
    arch_fp_restore(&(struct arch_fp_environment){saved->fpcr & ~all_traps, saved->fpsr});
}

/* Few processors can trap. On the others these bits stay 0. */
static inline void arch_fp_unmask(const struct arch_fp_environment *saved)
{
    const uint64_t invalid_divide_overflow = 0x0700;
    uint64_t fpcr = aarch64_read_fp().fpcr | invalid_divide_overflow;
    arch_fp_restore(&(struct arch_fp_environment){fpcr, saved->fpsr});
}

#endif
