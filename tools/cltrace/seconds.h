/* Options that take a time. */
#ifndef TOOLS_CLTRACE_SECONDS_H
#define TOOLS_CLTRACE_SECONDS_H

#include "tools/cltrace/command.h"

/* Takes "10", "0.5", "10s", "2m" or "1h". Leaves `*ms` alone if the option was not given.
 * False, having said why, for a bad value. */
bool option_seconds(const struct invocation *invocation, size_t position, uint64_t *ms);

#endif
