#include "shim/arch/macros.inc"

/* A frame record, then the eight argument registers in order. */
#define FRAME_SIZE 80
#define ARGUMENTS 16

.macro SAVE_ARGUMENTS
    stp x29, x30, [sp, -FRAME_SIZE]!
    .cfi_def_cfa_offset FRAME_SIZE
    .cfi_offset x29, -FRAME_SIZE
    .cfi_offset x30, -FRAME_SIZE + 8
    mov x29, sp
    stp x0, x1, [sp, ARGUMENTS]
    stp x2, x3, [sp, ARGUMENTS + 16]
    stp x4, x5, [sp, ARGUMENTS + 32]
    stp x6, x7, [sp, ARGUMENTS + 48]
.endm

.macro LEAVE size
    ldp x29, x30, [sp], \size
    .cfi_restore x29
    .cfi_restore x30
    .cfi_def_cfa sp, 0
.endm

/* x16 is the register through which a jump may reach a function's BTI landing pad. */
.macro JUMP_TO_RESULT
    mov x16, x0
    ldp x0, x1, [sp, ARGUMENTS]
    ldp x2, x3, [sp, ARGUMENTS + 16]
    ldp x4, x5, [sp, ARGUMENTS + 32]
    ldp x6, x7, [sp, ARGUMENTS + 48]
    LEAVE FRAME_SIZE
    br x16
.endm

/* Exports `name`, which jumps to what route_name(arguments, caller) returns. */
.macro DETOUR name
BEGIN \name, exported
    SAVE_ARGUMENTS
    add x0, sp, ARGUMENTS
    mov x1, x30
    bl route_\name
    JUMP_TO_RESULT
END \name
.endm

DETOUR dlopen
DETOUR dlsym
DETOUR dlvsym

BEGIN arch_touch
    LABEL arch_touch_load
    ldrb w0, [x0]
    mov w0, 1
    ret
    LABEL arch_touch_failed
    mov w0, 0
    ret
END arch_touch

BEGIN arch_call_on_stack
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa_register x29
    mov sp, x2
    mov x16, x0
    mov x0, x1
    blr x16
    mov sp, x29
    LEAVE 16
    ret
END arch_call_on_stack

BEGIN arch_thunks
    .set number, 0
    .rept ARCH_THUNK_COUNT
    mov w17, number
    b 1f
    .balign ARCH_THUNK_SIZE
    .set number, number + 1
    .endr
1:  SAVE_ARGUMENTS
    mov w0, w17
    bl binding_enter
    JUMP_TO_RESULT
END arch_thunks
