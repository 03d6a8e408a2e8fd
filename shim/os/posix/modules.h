/* Notes each loaded module with its build id, so that addresses can be named later. */
#ifndef SHIM_OS_POSIX_MODULES_H
#define SHIM_OS_POSIX_MODULES_H

/* Notes those that are new to this trace. Cheap when there are none; safe in a signal handler. */
void modules_refresh(void);

#endif
