/* A spare stack for each watched thread, so that a fault on an exhausted stack can be recorded.
 * It gives way to one of the program's own, and sigaltstack does not show it. */
#ifndef SHIM_OS_POSIX_SIGNAL_STACK_H
#define SHIM_OS_POSIX_SIGNAL_STACK_H

#include <ucontext.h>

#include "shim/thread.h"

bool signal_stack_holds(const struct thread *thread, uintptr_t address);
/* A stack for os_run_aside in a handler, which may be on a small one of the program's. */
void *signal_stack_for_work(struct thread *thread, uintptr_t here);
void signal_stack_remove(struct thread *thread);

/* Whether the kernel moved this handler to a spare stack of the program's. */
bool signal_stack_is_programs(const ucontext_t *context);
/* Makes the next signal arrive on the interrupted stack. Its handler must reinstate the spare. */
void signal_stack_withdraw(ucontext_t *context);
void signal_stack_reinstate(ucontext_t *context);

#endif
