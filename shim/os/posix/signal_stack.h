/* A spare stack for each watched thread, so that a fault on an exhausted stack can be recorded.
 * It gives way to one of the program's own, and sigaltstack does not show it. */
#ifndef SHIM_OS_POSIX_SIGNAL_STACK_H
#define SHIM_OS_POSIX_SIGNAL_STACK_H

#include "shim/thread.h"

bool signal_stack_holds(const struct thread *thread, uintptr_t address);
/* A stack for os_run_aside in a handler, which may be on a small one of the program's. */
void *signal_stack_for_work(struct thread *thread, uintptr_t here);
void signal_stack_remove(struct thread *thread);

#endif
