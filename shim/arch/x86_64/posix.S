#include "shim/arch/x86/macros.inc"

/* Exports `name`, which jumps to what route_name(arguments, caller) returns. glibc takes its
 * caller from the return address, so a wrapper in C would change what the function means. */
.macro DETOUR name
BEGIN \name, exported
    SAVE rdx, rsi, rdi
    mov %rsp, %rdi
    mov 24(%rsp), %rsi
    call route_\name
    RESTORE rdi, rsi, rdx
    jmp *%rax
END \name
.endm

DETOUR dlopen
DETOUR dlsym
DETOUR dlvsym

BEGIN arch_touch
    TOUCH %rdi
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
    THUNKS 1f
1:  SAVE rdi, rsi, rdx, rcx, r8, r9, rax
    mov %eax, %edi
    call binding_enter
    RESTORE r11, r9, r8, rcx, rdx, rsi, rdi
    jmp *%rax
END arch_thunks
