/* Some provisional extensions changed a function's parameters and kept its name. */
#ifndef SHIM_ENTRY_SIGNATURE_H
#define SHIM_ENTRY_SIGNATURE_H

#include "cltrace/api/invoke.h"

/* The row that describes `target`, or NULL if its driver does not give the extension's version.
 * Asked at the first call through it, when the program has started that driver's devices. */
const struct api_function *signature_in_driver(const struct api_function *function,
                                               api_entry target);

#endif
