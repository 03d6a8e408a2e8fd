/* Works out what the dynamic linker would have bound a name to, had the shim not been there.
 * The shim never loads or picks a loader itself. */
#ifndef SHIM_OS_POSIX_RESOLVE_H
#define SHIM_OS_POSIX_RESOLVE_H

#include "shim/os/os.h"

/* Says that a dlopen may have added to the global scope. */
void resolve_expect_global_modules(void);
/* In the global scope, then in that of the module at `site`. */
api_entry resolve_in_scope(const char *name, uintptr_t site);

#endif
