#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "decoder/doctor/child.h"
#include "decoder/output/writer.h"
#include "decoder/read/file.h"

enum { POLL_MS = 10, LONGEST_REPORT = 16 << 20, LONGEST_OUTPUT = 2048 };

/* Files, not pipes: nothing waits for a reader, or for a helper that the driver left running. */
struct running {
    pid_t pid;
    int report, output;
};

static struct running start(void)
{
    signal(SIGCHLD, SIG_DFL);
    struct running child = {-1, memfd_create("report", MFD_CLOEXEC),
                            memfd_create("output", MFD_CLOEXEC)};
    if (child.report < 0 || child.output < 0 || (child.pid = fork()) < 0) {
        complain("cannot start a process: %s", strerror(errno));
        exit(2);
    }
    if (child.pid == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(child.output, STDOUT_FILENO);
        dup2(child.output, STDERR_FILENO);
    }
    return child;
}

static bool ends_in_time(const struct running *child, uint64_t limit_ms, siginfo_t *ending)
{
    uint64_t reported = 0;
    for (uint64_t idle = 0; idle < limit_ms; idle += POLL_MS) {
        if (waitid(P_PID, (id_t)child->pid, ending, WEXITED | WNOHANG | WNOWAIT) || ending->si_pid)
            return true;
        usleep(POLL_MS * 1000);
        uint64_t size = file_size(child->report);
        if (size != reported)
            idle = 0;
        reported = size;
    }
    return false;
}

static struct child finish(const struct running *running, uint64_t limit_ms)
{
    struct child child = {0};
    siginfo_t ending = {0};
    if (!ends_in_time(running, limit_ms, &ending)) {
        child.end = CHILD_HUNG;
        snprintf(child.how, sizeof child.how, CHILD_HUNG_FORMAT, (double)limit_ms / 1e3);
    } else if (ending.si_code == CLD_EXITED) {
        child.end = CHILD_EXITED;
        snprintf(child.how, sizeof child.how, "exited with status %d", ending.si_status);
    } else {
        const char *name = sigabbrev_np(ending.si_status);
        child.end = CHILD_KILLED;
        snprintf(child.how, sizeof child.how, "crashed with SIG%s", name ? name : "RT");
    }
    kill(-running->pid, SIGKILL);
    /* One that is stuck in a kernel driver may never die. */
    waitpid(running->pid, NULL, WNOHANG);
    size_t size = 0;
    child.report = child_take_text(running->report, LONGEST_REPORT, &child.report_size);
    child.output = child_take_text(running->output, LONGEST_OUTPUT, &size);
    return child;
}

struct child child_probe(enum probe_kind kind, const char *library, uint64_t limit_ms)
{
    struct running child = start();
    if (child.pid == 0) {
        probe_serve(kind, library, fdopen(child.report, "w"));
        _exit(0);
    }
    return finish(&child, limit_ms);
}

struct child child_command(const char *const *arguments, uint64_t limit_ms)
{
    struct running child = start();
    if (child.pid == 0) {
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
