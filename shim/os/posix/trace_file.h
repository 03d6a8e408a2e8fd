/* The trace's descriptor and mappings, which the program knows nothing of and may close. */
#ifndef SHIM_OS_POSIX_TRACE_FILE_H
#define SHIM_OS_POSIX_TRACE_FILE_H

/* In the child of a fork: lets go of the parent's file, and so of its lock. */
void trace_file_disown(void);

#endif
