#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "decoder/doctor/child.h"
#include "decoder/output/writer.h"
#include "decoder/read/file.h"
#include "decoder/support/watched.h"

enum { LONGEST_REPORT = 16 << 20, LONGEST_OUTPUT = 2048 };

/* Files, not pipes: nothing waits for a reader, or for a helper that the driver left running. */
struct running {
    struct watched process;
    int report, output;
};

static struct running start(void)
{
    struct running child = {.report = memfd_create("report", MFD_CLOEXEC),
                            .output = memfd_create("output", MFD_CLOEXEC)};
    if (child.report < 0 || child.output < 0 || !watched_start(&child.process)) {
        complain("cannot start a process: %s", strerror(errno));
        exit(2);
    }
    if (child.process.pid == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(child.output, STDOUT_FILENO);
        dup2(child.output, STDERR_FILENO);
    }
    return child;
}

static struct child finish(struct running *running, uint64_t limit_ms)
{
    struct child child = {0};
    struct watched *process = &running->process;
    double limit = (double)limit_ms / 1e3;
    while (watched_is_running(process) &&
           watched_idle_seconds(process, file_size(running->report)) < limit)
        continue;
    watched_stop(process);
    if (!process->has_ended) {
        child.end = CHILD_HUNG;
        snprintf(child.how, sizeof child.how, CHILD_HUNG_FORMAT, limit);
    } else if (process->signal[0]) {
        child.end = CHILD_KILLED;
        snprintf(child.how, sizeof child.how, "crashed with %s", process->signal);
    } else {
        child.end = CHILD_EXITED;
        snprintf(child.how, sizeof child.how, "exited with status %d", process->status);
    }
    size_t size = 0;
    child.report = child_take_text(running->report, LONGEST_REPORT, &child.report_size);
    child.output = child_take_text(running->output, LONGEST_OUTPUT, &size);
    return child;
}

struct child child_probe(enum probe_kind kind, const char *library, uint64_t limit_ms)
{
    struct running child = start();
    if (child.process.pid == 0) {
        probe_serve(kind, library, fdopen(child.report, "w"));
        _exit(0);
    }
    return finish(&child, limit_ms);
}

struct child child_command(const char *const *arguments, uint64_t limit_ms)
{
    struct running child = start();
    if (child.process.pid == 0) {
        dup2(child.report, STDOUT_FILENO);
        setenv("LC_ALL", "C", 1);
        execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return finish(&child, limit_ms);
}

void *child_load(const char *library, const char **error)
{
    void *handle = dlopen(library, RTLD_LAZY);
    *error = dlerror();
    return handle;
}

void *child_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

const char *child_library_path(void *library)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 ? map->l_name : "";
}

bool child_unmask_fp(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    return feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) != -1;
}
