/* The assembly that i386 and x86-64 share. */
#include "shim/arch/macros.inc"

.macro SAVE registers:vararg
    .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset __SIZEOF_POINTER__
    .endr
.endm

.macro RESTORE registers:vararg
    .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -__SIZEOF_POINTER__
    .endr
.endm

/* The body of arch_touch, with the address in this register. */
.macro TOUCH address
    LABEL arch_touch_load
    movzbl (\address), %eax
    mov $1, %eax
    ret
    LABEL arch_touch_failed
    xor %eax, %eax
    ret
.endm

/* Each goes on to `common` with its number in eax. */
.macro THUNKS common
    .set number, 0
    .rept ARCH_THUNK_COUNT
    mov $number, %eax
    jmp \common
    .balign ARCH_THUNK_SIZE
    .set number, number + 1
    .endr
.endm
