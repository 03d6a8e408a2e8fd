#include <stdlib.h>

#include "cltrace/macros.h"
#include "decoder/output/writer.h"
#include "tools/cltrace/run/executable.h"
#include "tools/cltrace/run/live.h"
#include "tools/cltrace/run/preload_windows.h"
#include "tools/cltrace/run/process.h"

enum { STDERR_TAIL_SIZE = 8192, RELAY_GRACE_MS = 1000, KILLED_STATUS = STATUS_SIGNAL_BASE + 9 };

/* The C runtime's rule: backslashes are doubled only where a quote follows them. */
static void write_argument(struct writer *out, const char *argument)
{
    if (*argument && !strpbrk(argument, " \t\n\"")) {
        write_text(out, argument);
        return;
    }
    write_char(out, '"');
    for (const char *next = argument; *next; next++) {
        char after_backslashes = next[strspn(next, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            write_char(out, '\\');
        write_char(out, *next);
    }
    write_char(out, '"');
}

static char *command_line(char *const *arguments)
{
    struct writer *out = writer_open_memory();
    for (char *const *argument = arguments; *argument; argument++) {
        if (argument != arguments)
            write_char(out, ' ');
        write_argument(out, *argument);
    }
    return writer_close_to_text(out);
}

static void export_variables(const struct launch *launch)
{
    for (size_t i = 0; i < launch->variables.count; i++) {
        const char *variable = launch->variables.items[i];
        char *name = duplicate(variable, strcspn(variable, "="));
        SetEnvironmentVariableA(name, variable + strlen(name) + 1);
        free(name);
    }
}

/* The console tells the program too, and its trace is still to be finished. */
static BOOL WINAPI outlive_interrupt(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Passes the program's stderr on, and keeps its end. */
static struct {
    HANDLE source, thread;
    char tail[2 * STDERR_TAIL_SIZE];
    size_t size;
} relay;

static DWORD WINAPI pass_stderr_on(void *unused)
{
    (void)unused;
    DWORD count = 0;
    while (ReadFile(relay.source, relay.tail + relay.size, STDERR_TAIL_SIZE, &count, NULL)) {
        fwrite(relay.tail + relay.size, 1, count, stderr);
        fflush(stderr);
        size_t size = relay.size + count,
               extra = size > STDERR_TAIL_SIZE ? size - STDERR_TAIL_SIZE : 0;
        memmove(relay.tail, relay.tail + extra, size - extra);
        relay.size = size - extra;
    }
    return 0;
}

static void start_relay(STARTUPINFOA *startup)
{
    if (!CreatePipe(&relay.source, &startup->hStdError, NULL, 0))
        return;
    SetHandleInformation(startup->hStdError, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    startup->dwFlags |= STARTF_USESTDHANDLES;
    startup->hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    startup->hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    relay.thread = CreateThread(NULL, 0, pass_stderr_on, NULL, 0, NULL);
}

/* The wait is bounded, since a child of the program may hold the pipe open. */
static void finish_relay(struct ending *ending)
{
    WaitForSingleObject(relay.thread, RELAY_GRACE_MS);
    ending->stderr_tail_size = relay.size;
    ending->stderr_tail = duplicate(relay.tail, ending->stderr_tail_size);
}

/* Returns 0 once the process exists, or else the exit status, having said why. */
static int create_suspended(const struct launch *launch, PROCESS_INFORMATION *child)
{
    const char *program = launch->arguments[0];
    char *path = executable_locate(program);
    if (!path) {
        complain("cannot run %s: it was not found", program);
        return STATUS_NOT_FOUND;
    }
    char *line = command_line(launch->arguments);
    STARTUPINFOA startup = {.cb = sizeof startup};
    export_variables(launch);
    if (launch->keeps_stderr)
        start_relay(&startup);
    bool exists =
        CreateProcessA(path, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, child);
    if (!exists)
        complain("cannot run %s: %s", program, last_error_text());
    if (relay.thread)
        CloseHandle(startup.hStdError);
    free(line);
    free(path);
    return exists ? 0 : STATUS_CANNOT_EXECUTE;
}

/* The status stays the exit code, which is what a Windows shell gives. */
static struct ending describe_ending(const PROCESS_INFORMATION *child)
{
    DWORD code = 0;
    GetExitCodeProcess(child->hProcess, &code);
    struct ending ending = {.started = true, .pid = child->dwProcessId, .status = (int)code};
    const char *signal = signal_of_exit_code(code);
    if (signal) {
        snprintf(ending.signal, sizeof ending.signal, "%s", signal);
        ending.worth_telling = code != STATUS_CONTROL_C_EXIT;
    }
    return ending;
}

/* Windows loads a program's DLLs inside its process, and reports a failure as the exit code. */
static void explain_failed_load(const char *program, DWORD code)
{
    static const struct {
        DWORD code;
        const char *cause;
    } failures[] = {{STATUS_DLL_NOT_FOUND, "was not found"},
                    {STATUS_ENTRYPOINT_NOT_FOUND, "lacks a function"},
                    {0xC000007B, "has the other word size, or is damaged"}};
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if (failures[i].code == code)
            complain("%s did not start: a DLL that it needs %s (0x%lx)", program, failures[i].cause,
                     code);
}

struct ending run_process(const struct launch *launch)
{
    PROCESS_INFORMATION child;
    int failure = create_suspended(launch, &child);
    if (failure)
        return (struct ending){.status = failure};
    tie_to_own_life(child.hProcess);
    if (!preload_into(child.hProcess, launch->arguments[0])) {
        TerminateProcess(child.hProcess, STATUS_RUN_FAILED);
        return (struct ending){.status = STATUS_RUN_FAILED};
    }
    SetConsoleCtrlHandler(outlive_interrupt, TRUE);
    if (launch->live)
        live_start(launch->live);
    ResumeThread(child.hThread);
    DWORD limit =
        launch->limit_ms && launch->limit_ms < INFINITE ? (DWORD)launch->limit_ms : INFINITE;
    bool timed_out = WaitForSingleObject(child.hProcess, limit) == WAIT_TIMEOUT &&
                     TerminateProcess(child.hProcess, KILLED_STATUS);
    WaitForSingleObject(child.hProcess, INFINITE);
    SetConsoleCtrlHandler(outlive_interrupt, FALSE);
    struct ending ending = describe_ending(&child);
    explain_failed_load(launch->arguments[0], (DWORD)ending.status);
    ending.timed_out = timed_out;
    if (timed_out) {
        snprintf(ending.signal, sizeof ending.signal, "SIGKILL");
        *VECTOR_PUSH(ending.killed) = ending.pid;
    }
    if (relay.thread)
        finish_relay(&ending);
    return ending;
}
