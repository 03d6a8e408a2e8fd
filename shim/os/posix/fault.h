/* Records a signal as a fault. Whether it mattered is for the decoder to judge.
 * Everything here runs in a signal handler. */
#ifndef SHIM_OS_POSIX_FAULT_H
#define SHIM_OS_POSIX_FAULT_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

bool fault_exhausted_stack(int number, const siginfo_t *info, const ucontext_t *context);
/* `handler` is what runs next, or 0 if the process dies. False if the fault was not recorded. */
bool fault_record(int number, const siginfo_t *info, const ucontext_t *context, uintptr_t handler);
void fault_record_handled(const ucontext_t *context);

#endif
