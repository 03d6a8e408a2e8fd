#include "shim/arch/x86/macros.inc"

/* Exports `name`, which jumps to what route_name(arguments, caller) returns. */
.macro DETOUR name
BEGIN \name, exported
    lea 4(%esp), %eax
    mov (%esp), %ecx
    SAVE edx, ecx, eax
    call route_\name
    RESTORE ecx, ecx, edx
    jmp *%eax
END \name
.endm

DETOUR dlopen
DETOUR dlsym
DETOUR dlvsym
