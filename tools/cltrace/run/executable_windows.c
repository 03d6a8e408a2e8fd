#include "decoder/support/memory.h"
#include "decoder/support/system_windows.h"
#include "tools/cltrace/run/executable.h"

char *executable_locate(const char *name)
{
    char path[WINDOWS_PATH_SIZE];
    DWORD length = SearchPathA(NULL, name, ".exe", sizeof path, path, NULL);
    return length && length < sizeof path ? format_text("%s", path) : NULL;
}
