/* Records faults from a vectored handler, which leaves each to the program's own handlers. */
#ifndef SHIM_OS_WINDOWS_FAULT_H
#define SHIM_OS_WINDOWS_FAULT_H

void faults_watch(void);

#endif
