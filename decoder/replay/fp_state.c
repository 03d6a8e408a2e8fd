#include "decoder/replay/fp_state.h"

#include "decoder/output/fp.h"

#define X87_CONTROL_WORD ((uint64_t)UINT16_MAX << 32)

static bool is_x86(enum trace_arch arch)
{
    return arch == ARCH_X86_64 || arch == ARCH_I386;
}

/* In the x87 control word and in MXCSR. */
static uint64_t x86_masks(uint64_t exceptions)
{
    return exceptions << 32 | exceptions << 7;
}

uint64_t fp_state_to_set(enum trace_arch arch, uint64_t recorded)
{
    return fp_control_bits(arch, recorded) | (is_x86(arch) ? recorded & X87_CONTROL_WORD : 0);
}

uint64_t fp_state_forced(enum trace_arch arch, uint64_t state, enum fp_forcing forcing)
{
    enum { ALL_EXCEPTIONS = 0x3f, FPCR_TRAPS = 0x9f00, FPCR_DEADLY_TRAPS = 0x0700 };
    bool unmasks = forcing == FP_FORCED_UNMASKED;
    if (forcing == FP_UNFORCED || arch == ARCH_OTHER)
        return state;
    if (!is_x86(arch))
        return (state & ~(uint64_t)FPCR_TRAPS) | (unmasks ? FPCR_DEADLY_TRAPS : 0);
    return (state | x86_masks(ALL_EXCEPTIONS)) & ~x86_masks(unmasks ? DEADLY_EXCEPTIONS : 0);
}

uint64_t fp_state_at_start(enum trace_arch arch)
{
    return is_x86(arch) ? (uint64_t)0x037f << 32 | 0x1f80 : 0;
}

#if defined(__x86_64__) || defined(__i386__)
bool fp_state_can_be_set(enum trace_arch arch)
{
    return is_x86(arch);
}

void fp_state_set(enum trace_arch arch, uint64_t state)
{
    uint16_t x87_control = (uint16_t)(state >> 32);
    uint32_t mxcsr = (uint16_t)state;
    if (is_x86(arch))
        __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(x87_control), "m"(mxcsr));
}
#elif defined(__aarch64__)
bool fp_state_can_be_set(enum trace_arch arch)
{
    return arch == ARCH_AARCH64;
}

void fp_state_set(enum trace_arch arch, uint64_t state)
{
    if (arch == ARCH_AARCH64)
        __asm__ volatile("msr fpcr, %0" : : "r"(state));
}
#else
bool fp_state_can_be_set(enum trace_arch arch)
{
    (void)arch;
    return false;
}

void fp_state_set(enum trace_arch arch, uint64_t state)
{
    (void)arch;
    (void)state;
}
#endif
