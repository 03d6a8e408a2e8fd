/* A packed floating-point state (docs/format.md) taken apart and put in words. Control bits say
 * how arithmetic behaves; sticky flags only say what has happened since they were last cleared. */
#ifndef DECODER_OUTPUT_FP_H
#define DECODER_OUTPUT_FP_H

#include "cltrace/format.h"
#include "decoder/output/json.h"

/* In x86's order on every architecture. */
enum fp_exception {
    FP_INVALID = 1 << 0,
    FP_DENORMAL = 1 << 1,
    FP_ZERO_DIVIDE = 1 << 2,
    FP_OVERFLOW = 1 << 3,
    FP_UNDERFLOW = 1 << 4,
    FP_INEXACT = 1 << 5,
};

/* Those that programs unmask. The other flags rise in any arithmetic. */
enum { DEADLY_EXCEPTIONS = FP_INVALID | FP_ZERO_DIVIDE | FP_OVERFLOW };

/* The state with all but its control bits cleared. */
uint64_t fp_control_bits(enum trace_arch arch, uint64_t state);
/* Sets of fp_exception. On x86, of the SSE and x87 units together. */
unsigned fp_unmasked(enum trace_arch arch, uint64_t state);
unsigned fp_raised(enum trace_arch arch, uint64_t state);
/* Raised and unmasked in the x87 unit, which traps only at its next instruction. */
unsigned fp_deferred(enum trace_arch arch, uint64_t state);

/* "invalid, zero-divide, overflow", or "none" */
void write_fp_exceptions(struct writer *out, unsigned exceptions);
/* "x87 037F, MXCSR 1F80" */
void write_fp_registers(struct writer *out, enum trace_arch arch, uint64_t state);
/* "all exceptions masked", "invalid, overflow unmasked; round toward zero; flush-to-zero".
 * Modes at their usual setting are left out. */
void write_fp_control(struct writer *out, enum trace_arch arch, uint64_t state);
/* "x87 037F, MXCSR 1FA1: all exceptions masked; raised: invalid, inexact" */
void write_fp_state(struct writer *out, enum trace_arch arch, uint64_t state);
/* {"mxcsr":"0x1f80","x87_cw":"0x037f","x87_sw":"0x0000"}, or fpcr and fpsr */
void json_fp_state(struct json *json, const char *key, enum trace_arch arch, uint64_t state);

#endif
