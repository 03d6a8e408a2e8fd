/* One wrapper for each row of the API table. Those that loaders export are exported. */
#ifndef SHIM_ENTRY_WRAPPERS_H
#define SHIM_ENTRY_WRAPPERS_H

#include "cltrace/api/invoke.h"

extern const api_entry wrappers[FN_COUNT];

/* The current signature of the function with this name, or NULL. */
const struct api_function *wrapped_function(const char *name);

#endif
