#include "shim/arch/x86/macros.inc"

/* What a caller leaves above the return address for the four register arguments. */
#define HOME_SIZE 32

BEGIN arch_touch
    TOUCH %rcx
END arch_touch

BEGIN arch_call_on_stack
    .seh_proc arch_call_on_stack
    push %rbp
    .seh_pushreg %rbp
    mov %rsp, %rbp
    .seh_setframe %rbp, 0
    .seh_endprologue
    lea -HOME_SIZE(%r8), %rsp
    mov %rcx, %rax
    mov %rdx, %rcx
    call *%rax
    lea (%rbp), %rsp
    pop %rbp
    ret
    .seh_endproc
END arch_call_on_stack

BEGIN arch_thunks
    THUNKS 1f
    .seh_proc enter_binding
1:  .irp register, rcx, rdx, r8, r9
    push %\register
    .seh_stackalloc 8
    .endr
    sub $HOME_SIZE + 8, %rsp
    .seh_stackalloc HOME_SIZE + 8
    .seh_endprologue
    mov %eax, %ecx
    call binding_enter
    add $HOME_SIZE + 8, %rsp
    RESTORE r9, r8, rdx, rcx
    jmp *%rax
    .seh_endproc
END arch_thunks
