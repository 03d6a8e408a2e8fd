/* Arguments are on the stack, so these serve Linux and Windows alike. Three pushes after a call
 * keep the stack aligned to 16. */
#include "shim/arch/x86/macros.inc"

BEGIN arch_touch
    mov 4(%esp), %ecx
    TOUCH %ecx
END arch_touch

BEGIN arch_call_on_stack
    SAVE ebp
    .cfi_offset %ebp, -8
    mov %esp, %ebp
    .cfi_def_cfa_register %ebp
    mov 16(%ebp), %esp
    sub $12, %esp
    pushl 12(%ebp)
    call *8(%ebp)
    leave
    .cfi_def_cfa %esp, 4
    ret
END arch_call_on_stack

BEGIN arch_thunks
    THUNKS 1f
1:  SAVE ecx, edx, eax
    call C_NAME(binding_enter)
    RESTORE edx, edx, ecx
    jmp *%eax
END arch_thunks
