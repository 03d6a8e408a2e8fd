/* Turns CLTRACE_OUTPUT into the paths that this process may write. */
#ifndef SHIM_RECORD_OUTPUT_NAME_H
#define SHIM_RECORD_OUTPUT_NAME_H

#include "shim/os/os.h"

/* Attempt 0 is the name asked for, 1 is NAME.PID.cltrace, and later ones add a count, for a
 * process that has replaced its program. False if the path is too long. */
bool output_name(char path[OS_PATH_SIZE], unsigned attempt);

/* The MPI rank, or NULL outside a job. */
const char *output_rank(void);

#endif
