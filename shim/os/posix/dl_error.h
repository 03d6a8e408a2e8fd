/* Keeps dlerror as the program left it. Reading it consumes it and any dl* call clears it, so the
 * shim holds the text and its own dlerror hands it back. */
#ifndef SHIM_OS_POSIX_DL_ERROR_H
#define SHIM_OS_POSIX_DL_ERROR_H

/* Before a dl* call of the shim's own. Gives the pending error, or NULL. */
const char *dl_error_hold(void);
/* After it. */
void dl_error_discard_own(void);
/* At a dl* call of the program's, which would have cleared the error. */
void dl_error_forget(void);
void dl_error_set_undefined(const char *module, const char *symbol);

#endif
