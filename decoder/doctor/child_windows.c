/* Windows has no fork, so the child is this program again, told by a variable to be a probe. */
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "decoder/doctor/child.h"
#include "decoder/output/writer.h"
#include "decoder/read/file.h"
#include "decoder/support/system_windows.h"

/* The kind as a digit, then the library. The report's file is the child's standard input. */
#define PROBE_VARIABLE "CLTRACE_INTERNAL_PROBE"

enum { POLL_MS = 10, LONGEST_REPORT = 16 << 20, LONGEST_OUTPUT = 2048 };

__attribute__((constructor)) static void serve_if_asked(void)
{
    char task[WINDOWS_PATH_SIZE];
    DWORD length = GetEnvironmentVariableA(PROBE_VARIABLE, task, sizeof task);
    if (!length || length >= sizeof task)
        return;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    int report = _open_osfhandle((intptr_t)GetStdHandle(STD_INPUT_HANDLE), _O_WRONLY);
    probe_serve((enum probe_kind)(task[0] - '0'), task + 1, fdopen(report, "wb"));
    TerminateProcess(GetCurrentProcess(), 0);
}

static HANDLE scratch_file(void)
{
    char folder[MAX_PATH + 1] = ".", path[MAX_PATH] = "";
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    GetTempPathA(sizeof folder, folder);
    GetTempFileNameA(folder, "clt", 0, path);
    return CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                       FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static HANDLE start(enum probe_kind kind, const char *library, HANDLE report, HANDLE output)
{
    STARTUPINFOA startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = report,
                            .hStdOutput = output,
                            .hStdError = output};
    PROCESS_INFORMATION child;
    char *task = format_text("%d%s", (int)kind, library);
    SetEnvironmentVariableA(PROBE_VARIABLE, task);
    free(task);
    if (report == INVALID_HANDLE_VALUE || output == INVALID_HANDLE_VALUE ||
        !CreateProcessA(own_path(), NULL, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        complain("cannot start a process: %s", last_error_text());
        exit(2);
    }
    CloseHandle(child.hThread);
    tie_to_own_life(child.hProcess);
    return child.hProcess;
}

static bool ends_in_time(HANDLE process, int report, uint64_t limit_ms)
{
    uint64_t reported = 0, last_news = GetTickCount64();
    while (WaitForSingleObject(process, POLL_MS) == WAIT_TIMEOUT) {
        if (file_size(report) != reported)
            last_news = GetTickCount64();
        reported = file_size(report);
        if (GetTickCount64() - last_news >= limit_ms)
            return false;
    }
    return true;
}

struct child child_probe(enum probe_kind kind, const char *library, uint64_t limit_ms)
{
    HANDLE report_file = scratch_file(), output_file = scratch_file();
    HANDLE process = start(kind, library, report_file, output_file);
    int report = _open_osfhandle((intptr_t)report_file, _O_RDONLY);
    int output = _open_osfhandle((intptr_t)output_file, _O_RDONLY);
    struct child child = {.end = CHILD_HUNG};
    DWORD code = 0;
    if (!ends_in_time(process, report, limit_ms) || !GetExitCodeProcess(process, &code)) {
        snprintf(child.how, sizeof child.how, CHILD_HUNG_FORMAT, (double)limit_ms / 1e3);
        TerminateProcess(process, 1);
    } else if (signal_of_exit_code(code)) {
        child.end = CHILD_KILLED;
        snprintf(child.how, sizeof child.how, "crashed with %s (0x%lx)", signal_of_exit_code(code),
                 code);
    } else {
        child.end = CHILD_EXITED;
        snprintf(child.how, sizeof child.how, "exited with status %lu", code);
    }
    CloseHandle(process);
    size_t size = 0;
    child.report = child_take_text(report, LONGEST_REPORT, &child.report_size);
    child.output = child_take_text(output, LONGEST_OUTPUT, &size);
    return child;
}

void *child_load(const char *library, const char **error)
{
    char full[WINDOWS_PATH_SIZE];
    bool has_folder = strpbrk(library, "\\/") && GetFullPathNameA(library, sizeof full, full, NULL);
    HMODULE module = has_folder ? LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                                : LoadLibraryA(library);
    *error = module ? NULL : last_error_text();
    return module;
}

void *child_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

const char *child_library_path(void *library)
{
    static char path[WINDOWS_PATH_SIZE];
    GetModuleFileNameA(library, path, sizeof path);
    return path;
}

/* Set directly, since _controlfp leaves out one unit or the other. */
bool child_unmask_fp(void)
{
    const uint16_t x87_control = 0x1372;
    const uint32_t mxcsr = 0x1900;
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(x87_control), "m"(mxcsr));
    return true;
}
