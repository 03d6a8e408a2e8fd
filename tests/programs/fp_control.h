/* The x86 floating-point control registers. Elsewhere they read as 0 and cannot be set. */
#ifndef TESTS_PROGRAMS_FP_CONTROL_H
#define TESTS_PROGRAMS_FP_CONTROL_H

#include <stdint.h>

struct fp_control {
    uint16_t x87;
    uint32_t mxcsr;
};

#define FREE_PASCAL_FP_CONTROL ((struct fp_control){0x1372, 0x1900})

static inline struct fp_control fp_control_get(void)
{
    struct fp_control control = {0};
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(control.x87), "=m"(control.mxcsr));
#endif
    return control;
}

static inline void fp_control_set(struct fp_control control)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(control.x87), "m"(control.mxcsr));
#else
    (void)control;
#endif
}

/* Where it is unmasked, the next x87 instruction traps. */
static inline void fp_defer_zero_divide(void)
{
#if defined(__x86_64__) || defined(__i386__)
    uint16_t environment[14];
    __asm__ volatile("fnstenv %0" : "=m"(environment));
    environment[2] |= 1 << 2;
    __asm__ volatile("fldenv %0" : : "m"(environment));
#endif
}

#endif
