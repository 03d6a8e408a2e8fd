/* The output pattern: CLTRACE_OUTPUT as the program gets it. The shim expands its %-codes anew in
 * each process, so `run` knows only what the traces' names can look like. */
#ifndef TOOLS_CLTRACE_RUN_OUTPUT_H
#define TOOLS_CLTRACE_RUN_OUTPUT_H

#include "tools/cltrace/trace_list.h"

/* Makes the user's pattern, or the default for NULL, absolute; for free(). NULL, having said why,
 * when it is already plain that no trace can be written there. */
char *choose_output(const char *wanted);

/* Why no trace could have been created there, for free(); NULL if one could. */
char *why_output_failed(const char *pattern);

/* The one path that the pattern stands for, for free(); NULL if it has %-codes. */
char *output_fixed_path(const char *pattern);

/* The existing files that the pattern or its NAME.PID.cltrace siblings could have named. */
trace_list output_candidates(const char *pattern);

#endif
