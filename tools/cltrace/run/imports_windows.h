/* Has a process that has not yet run load a DLL before its own imports. Windows answers every later
 * request for a DLL of that name with it, so no file need be put beside the program. */
#ifndef TOOLS_CLTRACE_RUN_IMPORTS_WINDOWS_H
#define TOOLS_CLTRACE_RUN_IMPORTS_WINDOWS_H

#include <stdbool.h>
#include <stdint.h>

#include "decoder/support/system_windows.h"

/* The program's headers, as they lie in the suspended process. */
struct image {
    HANDLE process;
    uintptr_t base, headers;
    unsigned bits;
    bool is_managed; /* .NET, for which Windows reads no import table */
    union {
        IMAGE_NT_HEADERS32 narrow;
        IMAGE_NT_HEADERS64 wide;
    };
};

/* Where these fail, GetLastError says why. */
bool image_read(struct image *image, HANDLE process);
bool image_import_first(struct image *image, const char *ascii_path);

#endif
