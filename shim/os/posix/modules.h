/* Notes each loaded module with its build id, so that addresses can be named later. */
#ifndef SHIM_OS_POSIX_MODULES_H
#define SHIM_OS_POSIX_MODULES_H

#include <link.h>

typedef int module_visitor(struct dl_phdr_info *module, size_t size, void *argument);
/* dl_iterate_phdr, kept apart from other threads' forks and this thread's signal handlers. */
int modules_visit(module_visitor *visit, void *argument);

/* Notes those that are new to this trace. Cheap when there are none; safe in a signal handler. */
void modules_refresh(void);

/* Around a fork. glibc leaves the module list locked in the child if another thread was reading
 * it, and the child's next dlopen or exception would hang. */
void modules_before_fork(void);
void modules_after_fork_in_parent(void);
void modules_after_fork_in_child(void);

#endif
