/* Every byte goes through a view, since Windows keeps views coherent with each other but does not
 * promise that of a view and WriteFile. */
#include "shim/os/os.h"
#include "shim/os/windows/text.h"

enum { VIEW_ALIGNMENT = 64 * 1024 };

static HANDLE trace_file = INVALID_HANDLE_VALUE;

/* Grows the file to reach the end of the view, or fails if the disk has no room. */
void *os_file_map(uint64_t offset, size_t size)
{
    size_t lead = (size_t)(offset % VIEW_ALIGNMENT);
    ULARGE_INTEGER start = {.QuadPart = offset - lead}, end = {.QuadPart = offset + size};
    HANDLE mapping =
        CreateFileMappingW(trace_file, NULL, PAGE_READWRITE, end.HighPart, end.LowPart, NULL);
    if (!mapping)
        return NULL;
    char *view = MapViewOfFile(mapping, FILE_MAP_WRITE, start.HighPart, start.LowPart, lead + size);
    CloseHandle(mapping);
    return view ? view + lead : NULL;
}

enum trace_write_error os_file_write(uint64_t offset, const void *bytes, size_t size)
{
    char *view = os_file_map(offset, size);
    if (!view)
        return GetLastError() == ERROR_DISK_FULL ? WRITE_DISK_FULL : WRITE_FAILED;
    memcpy(view, bytes, size);
    UnmapViewOfFile(view - offset % VIEW_ALIGNMENT);
    return WRITE_OK;
}

/* The prefix lifts the limit of 260 characters. */
static HANDLE open_or_create(const char *path)
{
    enum { PREFIX_LENGTH = 4 };
    wchar_t given[OS_PATH_SIZE], prefixed[OS_PATH_SIZE] = L"\\\\?\\";
    wchar_t *full = prefixed + PREFIX_LENGTH;
    GetFullPathNameW(text_widen(path, given, COUNT_OF(given)), OS_PATH_SIZE - PREFIX_LENGTH, full,
                     NULL);
    return CreateFileW(full[0] == L'\\' ? full : prefixed, GENERIC_READ | GENERIC_WRITE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_ALWAYS,
                       FILE_FLAG_OPEN_REPARSE_POINT, NULL);
}

static bool become_the_writer(void)
{
    OVERLAPPED place = {.OffsetHigh = (DWORD)(TRACE_WINDOWS_LOCK_OFFSET >> 32)};
    return LockFileEx(trace_file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &place);
}

static enum claim clear_the_way(const char *path, uint64_t run_id)
{
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileType(trace_file) != FILE_TYPE_DISK ||
        !GetFileInformationByHandle(trace_file, &file)) {
        os_message("%s is not a regular file; set CLTRACE_OUTPUT to one. Nothing is recorded.",
                   path);
        return CLAIM_FAILED;
    }
    if (file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        os_message("%s is a link, so it is left alone", path);
        return CLAIM_TAKEN;
    }
    struct trace_header old = {0};
    DWORD size;
    if (!become_the_writer() || !ReadFile(trace_file, &old, sizeof old, &size, NULL))
        return CLAIM_TAKEN;
    if (size && memcmp(old.magic, TRACE_MAGIC, sizeof old.magic) != 0) {
        os_message("%s is not a trace, so it is left alone", path);
        return CLAIM_TAKEN;
    }
    if (size && old.run_id == run_id)
        return CLAIM_TAKEN;
    SetFilePointer(trace_file, 0, NULL, FILE_BEGIN);
    return SetEndOfFile(trace_file) ? CLAIM_WON : CLAIM_TAKEN;
}

static enum claim fail(const char *path)
{
    char reason[ERROR_TEXT_SIZE];
    os_message("cannot create %s: %s. Nothing is recorded; CLTRACE_OUTPUT sets another path.", path,
               text_of_last_error(reason));
    return CLAIM_FAILED;
}

enum claim os_file_claim(const char *path, const struct trace_header *header)
{
    trace_file = open_or_create(path);
    if (trace_file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? CLAIM_TAKEN : fail(path);
    enum claim claim = clear_the_way(path, header->run_id);
    if (claim == CLAIM_WON && os_file_write(0, header, sizeof *header) != WRITE_OK)
        claim = fail(path);
    if (claim != CLAIM_WON) {
        CloseHandle(trace_file);
        trace_file = INVALID_HANDLE_VALUE;
    }
    return claim;
}
