/* Who this process is, and which run it belongs to. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "shim/os/posix/checkers.h"
#include "shim/os/posix/linker.h"
#include "shim/os/posix/messages.h"
#include "shim/os/posix/trace_file.h"
#include "shim/settings.h"

enum { MAX_ENVIRONMENT_SIZE = 2 << 20, MAX_ANCESTORS = 64 };

static char start_directory[OS_PATH_SIZE], program_name[256];
static uint64_t run_id;

/* The contents end with a NUL, which the result does not count. */
static size_t read_proc_file(pid_t pid, const char *name, char *contents, size_t room)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    if (file >= 0) {
        for (ssize_t got; (got = read(file, contents + size, room - 1 - size)) > 0;)
            size += (size_t)got;
        close(file);
    }
    contents[size] = '\0';
    return size;
}

struct identity {
    uint64_t pid, parent, start_time;
};

static struct identity identify(pid_t pid)
{
    enum { PARENT_FIELD = 4, START_TIME_FIELD = 22 };
    struct identity identity = {.pid = (uint64_t)pid};
    char stat[1024];
    read_proc_file(pid, "stat", stat, sizeof stat);
    /* The second field is the command's name, which can hold anything. */
    const char *field = strrchr(stat, ')');
    for (int number = 3; field && (field = strchr(field + 1, ' ')); number++) {
        if (number == PARENT_FIELD)
            identity.parent = strtoull(field, NULL, 10);
        if (number == START_TIME_FIELD)
            identity.start_time = strtoull(field, NULL, 10);
    }
    return identity;
}

static bool was_started_with_output(pid_t pid, const char *output, char *environment)
{
    static const char prefix[] = "CLTRACE_OUTPUT=";
    size_t size = read_proc_file(pid, "environ", environment, MAX_ENVIRONMENT_SIZE);
    for (const char *entry = environment; entry < environment + size; entry += strlen(entry) + 1) {
        if (strncmp(entry, prefix, sizeof prefix - 1) == 0)
            return strcmp(entry + sizeof prefix - 1, output) == 0;
    }
    return false;
}

/* A run is the descendants of the first process that was given this CLTRACE_OUTPUT. Finding it
 * through /proc leaves the program's environment as it is. */
static uint64_t find_run_id(void)
{
    const char *given = getenv(RUN_ID_VARIABLE), *output = setting_text(SETTING_output);
    if (given)
        return strtoull(given, NULL, 16);
    struct identity first = identify(getpid());
    char *environment = output ? os_allocate(MAX_ENVIRONMENT_SIZE) : NULL;
    if (environment) {
        for (int i = 0; i < MAX_ANCESTORS && first.parent > 1 &&
                        was_started_with_output((pid_t)first.parent, output, environment);
             i++)
            first = identify((pid_t)first.parent);
        os_free(environment, MAX_ENVIRONMENT_SIZE);
    }
    first.parent = 0;
    return trace_hash(&first, sizeof first);
}

void os_prepare(void)
{
    int saved_errno = errno;
    elf_mark_startup_modules();
    checkers_prepare();
    messages_prepare();
    trace_file_prepare();
    if (!getcwd(start_directory, sizeof start_directory))
        start_directory[0] = '.';
    snprintf(program_name, sizeof program_name, "%s", program_invocation_short_name);
    run_id = find_run_id();
    errno = saved_errno;
}

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}

uint32_t os_parent_id(void)
{
    return (uint32_t)getppid();
}

uint64_t os_run_id(void)
{
    return run_id;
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
    return path[0] == '/';
}

void os_host_name(char *name, size_t size)
{
    struct utsname system;
    uname(&system);
    snprintf(name, size, "%s", system.nodename);
}

void os_system_name(char *name, size_t size)
{
    struct utsname system;
    uname(&system);
    snprintf(name, size, "%s %s %s", system.sysname, system.release, system.machine);
}

size_t os_arguments(char *arguments, size_t size)
{
    return read_proc_file(getpid(), "cmdline", arguments, size);
}

char **os_environment(void)
{
    return environ;
}

const char *os_variable(const char *name)
{
    return getenv(name);
}
