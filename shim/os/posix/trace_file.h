/* The trace's descriptor and mappings, which the program knows nothing of and may close. */
#ifndef SHIM_OS_POSIX_TRACE_FILE_H
#define SHIM_OS_POSIX_TRACE_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* At start-up. A trace that begins after this is never taken for an earlier run's. */
void trace_file_prepare(void);
/* After a SIGBUS at this address: if it is in the trace, someone has emptied the file, and plain
 * memory takes the mapping's place. Safe in a signal handler. */
bool trace_file_recover(uintptr_t address);

/* In the child of a fork: lets go of the parent's file, and so of its lock. */
void trace_file_disown(void);

#endif
