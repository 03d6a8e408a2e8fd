/* What differs by processor. Each folder here has a `cpu.h` with
 *     ARCH_ID, arch_has_ticks(), arch_ticks(), arch_fp_state(), arch_fp_save_and_mask(),
 *     arch_fp_unmask(), arch_fp_restore()
 * a `signal_context.h` that reads and edits a ucontext, where Windows runs an
 * `exception_context.h`, and the routines below. */
#ifndef SHIM_ARCH_ARCH_H
#define SHIM_ARCH_ARCH_H

#define ARCH_THUNK_COUNT 4096
#define ARCH_THUNK_SIZE 16

/* A processor without routines in assembly has no thunks. */
#ifndef ARCH_HAS_THUNKS
#define ARCH_HAS_THUNKS 1
#endif

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stdint.h>

#include "cpu.h"

/* Reads one byte. The fault handler makes it return false by moving the thread from
 * arch_touch_load to arch_touch_failed. */
bool arch_touch(uintptr_t address);
extern const char arch_touch_load[], arch_touch_failed[];

void arch_call_on_stack(void (*work)(void *), void *argument, void *stack_top);

/* Thunk n jumps to what binding_enter(n) returns, with the arguments and return address intact. */
extern const char arch_thunks[];
#endif

#endif
