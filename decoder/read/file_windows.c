#include "decoder/read/file.h"

#include <fcntl.h>
#include <io.h>

#include "cltrace/format.h"
#include "decoder/support/system_windows.h"

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

static OVERLAPPED place_at(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int file_open_regular(const char *path, const char **reason)
{
    DWORD attributes = GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        *reason = "it is a directory; name a file in it";
        return -1;
    }
    HANDLE file =
        CreateFileA(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        *reason = last_error_text();
        return -1;
    }
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *reason = "it is a pipe or device; save the trace to a file first";
        CloseHandle(file);
        return -1;
    }
    int descriptor = _open_osfhandle((intptr_t)file, _O_RDONLY);
    if (descriptor < 0) {
        *reason = "too many files are open";
        CloseHandle(file);
    }
    return descriptor;
}

uint64_t file_size(int file)
{
    LARGE_INTEGER size;
    return GetFileSizeEx(handle_of(file), &size) ? (uint64_t)size.QuadPart : 0;
}

size_t file_read_at(int file, uint64_t offset, void *bytes, size_t size)
{
    OVERLAPPED place = place_at(offset);
    DWORD done = 0;
    ReadFile(handle_of(file), bytes, size < MAXDWORD ? (DWORD)size : MAXDWORD, &done, &place);
    return done;
}

bool file_has_writer(int file)
{
    OVERLAPPED place = place_at(TRACE_WINDOWS_LOCK_OFFSET);
    if (!LockFileEx(handle_of(file), LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place))
        return GetLastError() == ERROR_LOCK_VIOLATION;
    UnlockFileEx(handle_of(file), 0, 1, 0, &place);
    return false;
}
