/* Says why a program failed, without being asked. */
#ifndef TOOLS_CLTRACE_RUN_TOP_FINDING_H
#define TOOLS_CLTRACE_RUN_TOP_FINDING_H

#include "tools/cltrace/run/traces.h"

/* Writes the first finding of these finished traces to stderr, if it is an error. */
void tell_top_finding(const struct run_traces *traces);

#endif
