/* Ends all the processes of a program. A process group would not do: it would take the terminal
 * from the program, and children can leave it. */
#ifndef TOOLS_CLTRACE_RUN_DESCENDANTS_POSIX_H
#define TOOLS_CLTRACE_RUN_DESCENDANTS_POSIX_H

#include "tools/cltrace/run/process.h"

/* Before the program starts: makes its orphans this process's children. Returns the children
 * that there are already, such as a shell's that exec'ed this tool. */
pid_list adopt_descendants(void);
/* Kills every descendant but the strangers and theirs, and returns who was killed. */
pid_list kill_descendants(const pid_list *strangers);

#endif
