#ifndef TOOLS_CLTRACE_RUN_PRELOAD_WINDOWS_H
#define TOOLS_CLTRACE_RUN_PRELOAD_WINDOWS_H

#include <stdbool.h>

#include "decoder/support/system_windows.h"

/* Has the suspended process load this installation's OpenCL.dll. False, having said why. */
bool preload_into(HANDLE process, const char *program);

#endif
