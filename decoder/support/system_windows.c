#include "decoder/support/system_windows.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "cltrace/macros.h"
#include "decoder/support/memory.h"

static UINT console_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

/* The tool writes the same bytes on every system. */
__attribute__((constructor)) static void use_plain_utf8(void)
{
    _fmode = _O_BINARY;
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode;
    if (GetConsoleMode(output, &mode))
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

const char *last_error_text(void)
{
    static char text[512];
    DWORD error = GetLastError();
    /* The system's text for this one has a blank to fill. */
    if (error == ERROR_BAD_EXE_FORMAT)
        return "it is not a program or DLL for this processor and word size";
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, text, sizeof text, NULL);
    while (length && strchr(". \r\n", text[length - 1]))
        length--;
    snprintf(text + length, sizeof text - length, length ? "" : "error %lu", error);
    return text;
}

const char *signal_of_exit_code(DWORD code)
{
    static const struct {
        DWORD code;
        const char *signal;
    } faults[] = {
        {STATUS_CONTROL_C_EXIT, "SIGINT"},
#define WINDOWS_EXCEPTION(exception, signal, signal_code) {exception, signal},
#include "cltrace/windows_exceptions.def"
#undef WINDOWS_EXCEPTION
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].code == code)
            return faults[i].signal;
    return NULL;
}

const char *own_path(void)
{
    static char path[WINDOWS_PATH_SIZE];
    GetModuleFileNameA(NULL, path, sizeof path);
    return path;
}

char *file_beside(const char *path, const char *name)
{
    int folder_length = (int)strlen(path);
    while (folder_length && !strchr("\\/", path[folder_length - 1]))
        folder_length--;
    char *beside = format_text("%.*s%s", folder_length, path, name);
    if (GetFileAttributesA(beside) != INVALID_FILE_ATTRIBUTES)
        return beside;
    free(beside);
    return NULL;
}

void tie_to_own_life(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
    HANDLE job = CreateJobObjectA(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}
