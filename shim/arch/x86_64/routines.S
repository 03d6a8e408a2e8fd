#include "shim/arch/arch.h"

.macro BEGIN name
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro SAVE registers:vararg
    .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro RESTORE registers:vararg
    .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
.endm

/* Exports `name`, which jumps to what route_name(arguments, caller) returns. glibc takes its
 * caller from the return address, so a wrapper in C would change what the function means. */
.macro DETOUR name
BEGIN \name
    SAVE rdx, rsi, rdi
    mov %rsp, %rdi
    mov 24(%rsp), %rsi
    call route_\name
    RESTORE rdi, rsi, rdx
    jmp *%rax
END \name
.endm

    .text
    .hidden arch_touch, arch_touch_load, arch_touch_failed, arch_call_on_stack, arch_thunks
    .globl arch_touch_load, arch_touch_failed

DETOUR dlopen
DETOUR dlsym
DETOUR dlvsym

BEGIN arch_touch
arch_touch_load:
    movzbl (%rdi), %eax
    mov $1, %eax
    ret
arch_touch_failed:
    xor %eax, %eax
    ret
END arch_touch

BEGIN arch_call_on_stack
    SAVE rbp
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rdx, %rsp
    mov %rdi, %rax
    mov %rsi, %rdi
    call *%rax
    leave
    .cfi_def_cfa %rsp, 8
    ret
END arch_call_on_stack

BEGIN arch_thunks
    .set number, 0
    .rept ARCH_THUNK_COUNT
    mov $number, %eax
    jmp 1f
    .balign ARCH_THUNK_SIZE
    .set number, number + 1
    .endr
1:  SAVE rdi, rsi, rdx, rcx, r8, r9, rax
    mov %eax, %edi
    call binding_enter
    RESTORE r11, r9, r8, rcx, rdx, rsi, rdi
    jmp *%rax
END arch_thunks

    .section .note.GNU-stack, "", @progbits
