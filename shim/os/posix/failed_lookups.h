/* The OpenCL functions that the program asked dlsym for in vain. Probing is normal, so they are
 * written only when the program then calls a null pointer. Safe in a signal handler. */
#ifndef SHIM_OS_POSIX_FAILED_LOOKUPS_H
#define SHIM_OS_POSIX_FAILED_LOOKUPS_H

#include "cltrace/api/api.h"

void lookup_ended(const struct api_function *function, bool has_failed);
void failed_lookups_write(void);

#endif
