/* Assembler macros that hide how each object format declares a function. */
#include "shim/arch/arch.h"

#if defined(_WIN32) && !defined(_WIN64)
#define C_NAME(name) _##name
#else
#define C_NAME(name) name
#endif

.macro LABEL name, exported
#if defined(_WIN32) && !defined(_WIN64)
    .globl _\name
_\name:
#else
    .globl \name
\name:
#endif
#ifdef __ELF__
    .ifb \exported
    .hidden \name
    .endif
#endif
.endm

.macro BEGIN name, exported
    .text
    .p2align 4
    LABEL \name, \exported
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
#ifdef __ELF__
    .type \name, %function
    .size \name, . - \name
#endif
.endm

#ifdef __ELF__
    .section .note.GNU-stack, "", %progbits
#endif
