/* Notes how the process leaves. Nothing is saved here: the trace is whole without it. */
#ifndef SHIM_OS_POSIX_EXIT_H
#define SHIM_OS_POSIX_EXIT_H

void exit_watch(void);

#endif
