/* What the tool's Windows files share. Its manifest makes UTF-8 the code page, so the narrow
 * functions take and give UTF-8. */
#ifndef DECODER_SUPPORT_SYSTEM_WINDOWS_H
#define DECODER_SUPPORT_SYSTEM_WINDOWS_H

#include <windows.h>

enum { WINDOWS_PATH_SIZE = 4096 };

/* The system's words for GetLastError, until the next call. */
const char *last_error_text(void);
/* The POSIX name of the fault that this exit code stands for, or NULL. */
const char *signal_of_exit_code(DWORD code);

const char *own_path(void);
/* The file of this name in the same folder as `path`, for free(); NULL if there is none. */
char *file_beside(const char *path, const char *name);

/* Has the process, but not its children, killed when this one ends. */
void tie_to_own_life(HANDLE process);

#endif
