/* The clock and floating-point registers that i386 and x86-64 share. */
#ifndef SHIM_ARCH_X86_CPU_H
#define SHIM_ARCH_X86_CPU_H

#include <cpuid.h>
#include <stdbool.h>
#include <stdint.h>

/* mingw's intrin.h, which the OpenCL headers include, declares a function of this name. */
#undef __cpuid

/* Only an invariant counter keeps its rate through frequency changes and sleep states. */
static inline bool arch_has_ticks(void)
{
    const unsigned power_management_leaf = 0x80000007, invariant_tsc = 1U << 8;
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(power_management_leaf, &eax, &ebx, &ecx, &edx) && (edx & invariant_tsc);
}

/* Halved: still about a nanosecond, and the lowest bit is only noise to compress. */
static inline uint64_t arch_ticks(void)
{
    return __builtin_ia32_rdtsc() >> 1;
}

static inline uint64_t x86_pack_fp(uint32_t mxcsr, uint16_t control, uint16_t status)
{
    return mxcsr | (uint64_t)control << 32 | (uint64_t)status << 48;
}

/* The no-wait forms, which leave a pending x87 exception pending. */
static inline uint64_t arch_fp_state(void)
{
    uint32_t mxcsr;
    uint16_t control, status;
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2" : "=m"(mxcsr), "=m"(control), "=a"(status));
    return x86_pack_fp(mxcsr, control, status);
}

struct arch_fp_environment {
    uint32_t x87[7];
    uint32_t mxcsr;
};

/* fnstenv also masks the x87 exceptions. */
static inline void arch_fp_save_and_mask(struct arch_fp_environment *saved)
{
    const uint32_t all_masks = 0x1f80;
    __asm__ volatile("fnstenv %0; fnclex; stmxcsr %1" : "=m"(saved->x87), "=m"(saved->mxcsr));
    uint32_t masked = saved->mxcsr | all_masks;
    __asm__ volatile("ldmxcsr %0" : : "m"(masked));
}

/* Invalid, zero-divide and overflow, as Free Pascal has them. Follows arch_fp_save_and_mask. */
static inline void arch_fp_unmask(const struct arch_fp_environment *saved)
{
    const uint32_t traps = 0x0d, all_six = 0x3f, sse_masks_shift = 7;
    uint16_t control = (uint16_t)((saved->x87[0] | all_six) & ~traps);
    uint32_t mxcsr = (saved->mxcsr & ~all_six & ~(all_six << sse_masks_shift)) |
                     (all_six & ~traps) << sse_masks_shift;
    __asm__ volatile("fldcw %0; ldmxcsr %1" : : "m"(control), "m"(mxcsr));
}

static inline void arch_fp_restore(const struct arch_fp_environment *saved)
{
    __asm__ volatile("fnclex; fldenv %0; ldmxcsr %1" : : "m"(saved->x87), "m"(saved->mxcsr));
}

#endif
