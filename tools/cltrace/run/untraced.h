/* Explains a run that left no trace. */
#ifndef TOOLS_CLTRACE_RUN_UNTRACED_H
#define TOOLS_CLTRACE_RUN_UNTRACED_H

/* The likeliest reason and what to do about it, for free(). */
char *why_untraced(const char *program);

#endif
