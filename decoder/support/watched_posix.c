#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "decoder/support/watched.h"

enum { MOMENT_US = 5000 };

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool watched_start(struct watched *child)
{
    /* Where it is ignored, the child's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    *child = (struct watched){.start = seconds_now(), .pid = fork()};
    if (child->pid < 0)
        return false;
    /* In both, since the group has to exist whichever runs first. */
    setpgid(child->pid, 0);
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        /* The new group is in a terminal's background, where a write can stop it. */
        signal(SIGTTOU, SIG_IGN);
    }
    return true;
}

bool watched_is_running(struct watched *child)
{
    siginfo_t ending = {0};
    usleep(MOMENT_US);
    /* Until it is reaped, its group's number cannot be given to another. */
    child->has_ended =
        waitid(P_PID, (id_t)child->pid, &ending, WEXITED | WNOHANG | WNOWAIT) || ending.si_pid;
    child->seconds = seconds_now() - child->start;
    if (ending.si_code == CLD_EXITED) {
        child->status = ending.si_status;
    } else if (child->has_ended) {
        const char *name = sigabbrev_np(ending.si_status);
        snprintf(child->signal, sizeof child->signal, "SIG%s", name ? name : "RT");
    }
    return !child->has_ended;
}

double watched_idle_seconds(struct watched *child, uint64_t progress)
{
    if (child->progress != progress)
        child->last_progress_seconds = child->seconds;
    child->progress = progress;
    return child->seconds - child->last_progress_seconds;
}

void watched_stop(const struct watched *child)
{
    kill(-child->pid, SIGKILL);
    /* One that is stuck in a kernel driver may never die. */
    waitpid(child->pid, NULL, WNOHANG);
}
