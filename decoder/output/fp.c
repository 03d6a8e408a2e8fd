#include "decoder/output/fp.h"

#include "cltrace/macros.h"

enum {
    ALL_EXCEPTIONS = 0x3f,
    MXCSR_CONTROL = 0xffc0,
    MXCSR_DAZ = 1 << 6,
    MXCSR_MASK_SHIFT = 7,
    MXCSR_ROUNDING_SHIFT = 13,
    MXCSR_FTZ = 1 << 15,
    X87_CONTROL = 0x0f3f, /* without the reserved and the obsolete infinity bits */
    X87_PRECISION_SHIFT = 8,
    X87_ROUNDING_SHIFT = 10,
    FPCR_TRAP_SHIFT = 8,
    FPCR_FZ16 = 1 << 19,
    FPCR_ROUNDING_SHIFT = 22,
    FPCR_FZ = 1 << 24,
    FPCR_DN = 1 << 25,
};

static bool is_x86(enum trace_arch arch)
{
    return arch == ARCH_X86_64 || arch == ARCH_I386;
}

/* MXCSR, FPCR or the rounding mode. */
static uint32_t low_half(uint64_t state)
{
    return (uint32_t)state;
}

static uint32_t high_half(uint64_t state)
{
    return (uint32_t)(state >> 32);
}

static uint32_t x87_control(uint64_t state)
{
    return high_half(state) & 0xffff;
}

static uint32_t x87_status(uint64_t state)
{
    return high_half(state) >> 16;
}

static unsigned sse_unmasked(uint64_t state)
{
    return ~(low_half(state) >> MXCSR_MASK_SHIFT) & ALL_EXCEPTIONS;
}

static unsigned x87_unmasked(uint64_t state)
{
    return ~x87_control(state) & ALL_EXCEPTIONS;
}

/* Arm's order is invalid, zero-divide, overflow, underflow, inexact, and denormal in bit 7. */
static unsigned from_arm_order(uint32_t bits)
{
    return (bits & 1) | (bits & 0x1e) << 1 | (bits & 0x80 ? FP_DENORMAL : 0);
}

uint64_t fp_control_bits(enum trace_arch arch, uint64_t state)
{
    return is_x86(arch) ? state & ((uint64_t)X87_CONTROL << 32 | MXCSR_CONTROL) : low_half(state);
}

unsigned fp_unmasked(enum trace_arch arch, uint64_t state)
{
    if (is_x86(arch))
        return sse_unmasked(state) | x87_unmasked(state);
    return arch == ARCH_AARCH64 ? from_arm_order(low_half(state) >> FPCR_TRAP_SHIFT) : 0;
}

unsigned fp_raised(enum trace_arch arch, uint64_t state)
{
    if (is_x86(arch))
        return (low_half(state) | x87_status(state)) & ALL_EXCEPTIONS;
    return arch == ARCH_AARCH64 ? from_arm_order(high_half(state)) : 0;
}

unsigned fp_deferred(enum trace_arch arch, uint64_t state)
{
    return arch == ARCH_X86_64 || arch == ARCH_I386
               ? (unsigned)(state >> 48 & ~(state >> 32) & 0x3f)
               : 0;
}

void write_fp_exceptions(struct writer *out, unsigned exceptions)
{
    static const char *const names[] = {"invalid",  "denormal",  "zero-divide",
                                        "overflow", "underflow", "inexact"};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (exceptions & 1U << i) {
            write_text(out, separator);
            write_text(out, names[i]);
            separator = ", ";
        }
    }
    if (!*separator)
        write_text(out, "none");
}

void write_fp_registers(struct writer *out, enum trace_arch arch, uint64_t state)
{
    if (is_x86(arch))
        write_format(out, "x87 %04X, MXCSR %04X", x87_control(state), low_half(state));
    else if (arch == ARCH_AARCH64)
        write_format(out, "FPCR %08X, FPSR %08X", low_half(state), high_half(state));
    else
        write_format(out, "rounding %X, raised %X", low_half(state), high_half(state));
}

static void write_masks(struct writer *out, unsigned unmasked)
{
    if (unmasked)
        write_fp_exceptions(out, unmasked);
    write_text(out, unmasked ? " unmasked" : "all exceptions masked");
}

static void write_rounding(struct writer *out, const char *unit, unsigned x86_mode)
{
    static const char *const directions[] = {NULL, "down", "up", "toward zero"};
    if (x86_mode)
        write_format(out, "; %sround %s", unit, directions[x86_mode]);
}

static void write_x86_control(struct writer *out, uint64_t state)
{
    static const char *const precisions[] = {"; x87 single precision", "; x87 reserved precision",
                                             "; x87 double precision", ""};
    write_masks(out, sse_unmasked(state));
    if (x87_unmasked(state) != sse_unmasked(state)) {
        write_text(out, " in SSE; ");
        write_masks(out, x87_unmasked(state));
        write_text(out, " in x87");
    }
    unsigned sse_rounding = low_half(state) >> MXCSR_ROUNDING_SHIFT & 3;
    unsigned x87_rounding = x87_control(state) >> X87_ROUNDING_SHIFT & 3;
    if (sse_rounding == x87_rounding) {
        write_rounding(out, "", sse_rounding);
    } else {
        write_rounding(out, "SSE ", sse_rounding);
        write_rounding(out, "x87 ", x87_rounding);
    }
    write_text(out, precisions[x87_control(state) >> X87_PRECISION_SHIFT & 3]);
    if (state & MXCSR_FTZ)
        write_text(out, "; flush-to-zero");
    if (state & MXCSR_DAZ)
        write_text(out, "; denormals-are-zero");
}

static void write_arm_control(struct writer *out, uint64_t state)
{
    static const unsigned x86_rounding[] = {0, 2, 1, 3};
    write_masks(out, fp_unmasked(ARCH_AARCH64, state));
    write_rounding(out, "", x86_rounding[state >> FPCR_ROUNDING_SHIFT & 3]);
    if (state & FPCR_FZ)
        write_text(out, "; flush-to-zero");
    if (state & FPCR_FZ16)
        write_text(out, "; half-precision flush-to-zero");
    if (state & FPCR_DN)
        write_text(out, "; default NaN");
}

void write_fp_control(struct writer *out, enum trace_arch arch, uint64_t state)
{
    if (is_x86(arch))
        write_x86_control(out, state);
    else if (arch == ARCH_AARCH64)
        write_arm_control(out, state);
    else
        write_text(out, "as fenv.h numbers them");
}

void write_fp_state(struct writer *out, enum trace_arch arch, uint64_t state)
{
    write_fp_registers(out, arch, state);
    write_text(out, ": ");
    write_fp_control(out, arch, state);
    if (fp_raised(arch, state)) {
        write_text(out, "; raised: ");
        write_fp_exceptions(out, fp_raised(arch, state));
    }
}

void json_fp_state(struct json *json, const char *key, enum trace_arch arch, uint64_t state)
{
    json_begin_object(json, key);
    if (is_x86(arch)) {
        json_hex(json, "mxcsr", low_half(state), 4);
        json_hex(json, "x87_cw", x87_control(state), 4);
        json_hex(json, "x87_sw", x87_status(state), 4);
    } else {
        json_hex(json, arch == ARCH_AARCH64 ? "fpcr" : "rounding", low_half(state), 8);
        json_hex(json, arch == ARCH_AARCH64 ? "fpsr" : "raised", high_half(state), 8);
    }
    json_end_object(json);
}
