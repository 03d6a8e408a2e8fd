/* Who this process is, and which run it belongs to. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
#include <winternl.h>

#include "cltrace/hash.h"
#include "cltrace/settings.h"
#include "shim/os/os.h"
#include "shim/os/windows/text.h"
#include "shim/os/windows/wine.h"

enum { MAX_UTF8_PER_UNIT = 3 };

static char start_directory[OS_PATH_SIZE], program_name[MAX_PATH * MAX_UTF8_PER_UNIT];

static char **convert_environment(const wchar_t *block)
{
    size_t count = 0, units = 0;
    for (; block[units]; count++)
        units += wcslen(block + units) + 1;
    size_t room = units * MAX_UTF8_PER_UNIT;
    char **variables = os_allocate((count + 1) * sizeof *variables + room);
    if (!variables)
        return NULL;
    char *text = (char *)(variables + count + 1);
    WideCharToMultiByte(CP_UTF8, 0, block, (int)units, text, (int)room, NULL, NULL);
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        variables[i] = text;
    return variables;
}

/* As it was when the DLL was loaded, which is when the settings first ask for it. */
char **os_environment(void)
{
    static char **variables;
    wchar_t *block = variables ? NULL : GetEnvironmentStringsW();
    if (block) {
        variables = convert_environment(block);
        FreeEnvironmentStringsW(block);
    }
    return variables;
}

const char *os_variable(const char *name)
{
    size_t length = strlen(name);
    for (char **variable = os_environment(); variable && *variable; variable++) {
        if (strncasecmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return *variable + length + 1;
    }
    return NULL;
}

void os_prepare(void)
{
    wine_detect();
    wchar_t path[OS_PATH_SIZE] = L".";
    GetCurrentDirectoryW(COUNT_OF(path), path);
    text_narrow(path, start_directory, sizeof start_directory);

    GetModuleFileNameW(NULL, path, COUNT_OF(path));
    wchar_t *folder_end = wcsrchr(path, L'\\'), *extension = wcsrchr(path, L'.');
    if (extension && _wcsicmp(extension, L".exe") == 0)
        *extension = L'\0';
    text_narrow(folder_end ? folder_end + 1 : path, program_name, sizeof program_name);
}

uint32_t os_process_id(void)
{
    return GetCurrentProcessId();
}

uint32_t os_parent_id(void)
{
    PROCESS_BASIC_INFORMATION process = {0};
    NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process,
                              sizeof process, NULL);
    return (uint32_t)process.InheritedFromUniqueProcessId;
}

/* Another process's environment cannot be read, so without `cltrace run` each is its own run. */
uint64_t os_run_id(void)
{
    const char *given = os_variable(RUN_ID_VARIABLE);
    const uint64_t identity[] = {os_process_id(), os_unix_ns()};
    return given ? strtoull(given, NULL, 16) : trace_hash(identity, sizeof identity);
}

const char *os_program_name(void)
{
    return program_name;
}

const char *os_start_directory(void)
{
    return start_directory;
}

bool os_path_is_absolute(const char *path)
{
    return path[0] == '\\' || path[0] == '/' || (path[0] && path[1] == ':');
}

void os_host_name(char *name, size_t size)
{
    wchar_t wide[MAX_COMPUTERNAME_LENGTH + 1] = L"";
    DWORD count = COUNT_OF(wide);
    GetComputerNameW(wide, &count);
    text_narrow(wide, name, size);
}

/* GetVersionEx answers with what the program's manifest expects. */
NTSTATUS NTAPI RtlGetVersion(OSVERSIONINFOW *version);

void os_system_name(char *name, size_t size)
{
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    RtlGetVersion(&version);
    snprintf(name, size, "Windows %lu.%lu.%lu%s", version.dwMajorVersion, version.dwMinorVersion,
             version.dwBuildNumber, is_under_wine ? " (Wine)" : "");
}

/* Splits in place by the C runtime's rules. CommandLineToArgvW would load the shell's DLLs. */
size_t os_arguments(char *arguments, size_t size)
{
    const char *in = text_narrow(GetCommandLineW(), arguments, size);
    char *out = arguments;
    while (*(in += strspn(in, " \t"))) {
        size_t backslashes = 0;
        for (bool is_quoted = false; *in && (is_quoted || !strchr(" \t", *in)); in++) {
            if (*in == '"')
                out -= (backslashes + 1) / 2;
            if (*in != '"' || backslashes % 2)
                *out++ = *in;
            else if (is_quoted && in[1] == '"')
                *out++ = *in++;
            else
                is_quoted = !is_quoted;
            backslashes = *in == '\\' ? backslashes + 1 : 0;
        }
        in += *in != '\0';
        *out++ = '\0';
    }
    return (size_t)(out - arguments);
}
