/* The meaning of `TRACE...` on a command line: files, and directories of *.cltrace files. */
#ifndef TOOLS_CLTRACE_TRACE_LIST_H
#define TOOLS_CLTRACE_TRACE_LIST_H

#include "tools/cltrace/command.h"

typedef VECTOR(char *) trace_list;

/* A directory's traces come in order of name. False, having said why and left the list empty,
 * when a directory cannot be read or has no trace. */
bool trace_list_expand(trace_list *paths, const struct invocation *invocation);
/* Adds, to a list of one, the traces beside it of the processes that its process forked. */
void trace_list_add_forks(trace_list *paths);
void trace_list_free(trace_list *paths);

#endif
