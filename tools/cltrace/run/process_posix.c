#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "decoder/output/writer.h"
#include "tools/cltrace/run/descendants_posix.h"
#include "tools/cltrace/run/executable.h"
#include "tools/cltrace/run/live.h"
#include "tools/cltrace/run/process.h"
#include "tools/cltrace/run/relay_posix.h"

/* What `run` inherited and changes, and the program must inherit in turn. */
struct inheritance {
    sigset_t mask;
    struct sigaction on_child;
    int errors; /* its stderr */
};

/* Blocks the signals that are waited for. Job control is left out: it acts on the whole group. */
static struct inheritance take_over_signals(sigset_t *awaited)
{
    struct inheritance inheritance = {.errors = STDERR_FILENO};
    sigfillset(awaited);
    sigdelset(awaited, SIGTSTP);
    sigdelset(awaited, SIGTTIN);
    sigdelset(awaited, SIGTTOU);
    sigdelset(awaited, SIGCONT);
    sigprocmask(SIG_BLOCK, awaited, &inheritance.mask);
    /* While SIGCHLD is ignored the kernel discards the child's status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inheritance.on_child);
    return inheritance;
}

/* Returns only if the program cannot be run, with the reason as an errno. */
static int become_program(const struct launch *launch, const struct inheritance *inheritance,
                          pid_t parent)
{
    /* The one signal that cannot be passed on by hand. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    for (size_t i = 0; i < launch->variables.count; i++)
        putenv(launch->variables.items[i]);
    dup2(inheritance->errors, STDERR_FILENO);
    sigaction(SIGCHLD, &inheritance->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
    execvp(launch->arguments[0], launch->arguments);
    return errno;
}

static int report_exec_failure(const char *program, int error)
{
    struct executable executable = executable_find(program);
    if (error == ENOENT && executable.interpreter)
        complain("cannot run %s: its interpreter '%s' was not found", program,
                 executable.interpreter);
    else if (error == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        complain("cannot run %s: it is not on PATH; did you mean ./%s?", program, program);
    else
        complain("cannot run %s: %s", program, strerror(error));
    executable_free(&executable);
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE;
}

/* Returns 0 once the program runs, or else the exit status, having said why. */
static int start(const struct launch *launch, const struct inheritance *inheritance, pid_t *child)
{
    int failure[2];
    int error = 0;
    pid_t parent = getpid();
    *child = pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
    if (*child < 0) {
        complain("cannot start a process for %s: %s", launch->arguments[0], strerror(errno));
        return STATUS_RUN_FAILED;
    }
    if (*child == 0) {
        error = become_program(launch, inheritance, parent);
        _exit(write(failure[1], &error, sizeof error) < 0 ? STATUS_RUN_FAILED : 0);
    }
    close(failure[1]);
    bool failed = read(failure[0], &error, sizeof error) > 0;
    close(failure[0]);
    if (!failed)
        return 0;
    waitpid(*child, NULL, 0);
    return report_exec_failure(launch->arguments[0], error);
}

/* A terminal signals its whole foreground group, but tells only the session's leader of a hangup.
 */
static bool came_from_terminal_to_group(const siginfo_t *signal)
{
    int number = signal->si_signo;
    return signal->si_code == SI_KERNEL &&
           (number == SIGINT || number == SIGQUIT || number == SIGWINCH ||
            (number == SIGHUP && getsid(0) != getpid()));
}

static void pass_on(const siginfo_t *signal, pid_t child)
{
    bool child_has_it = came_from_terminal_to_group(signal) && getpgid(child) == getpgrp();
    bool child_sent_it = signal->si_code == SI_USER && signal->si_pid == child;
    if (signal->si_code == SI_QUEUE)
        sigqueue(child, signal->si_signo, signal->si_value);
    else if (!child_has_it && !child_sent_it)
        kill(child, signal->si_signo);
}

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* Reaps adopted orphans too. */
static bool reap(pid_t child, int *status)
{
    pid_t ended = 0;
    do
        ended = waitpid(-1, status, WNOHANG);
    while (ended > 0 && ended != child);
    return ended != 0;
}

/* False if the time ran out first. */
static bool wait_for(pid_t child, const sigset_t *awaited, uint64_t limit_ms, int *status)
{
    uint64_t deadline = now_ms() + limit_ms;
    while (!reap(child, status)) {
        uint64_t now = now_ms();
        if (limit_ms && now >= deadline)
            return false;
        struct timespec left = {(time_t)((deadline - now) / 1000),
                                (long)((deadline - now) % 1000 * 1000000)};
        siginfo_t signal;
        if (sigtimedwait(awaited, &signal, limit_ms ? &left : NULL) > 0 &&
            signal.si_signo != SIGCHLD)
            pass_on(&signal, child);
    }
    return true;
}

static struct ending describe_ending(pid_t child, int status)
{
    struct ending ending = {.started = true, .pid = (uint32_t)child, .status = WEXITSTATUS(status)};
    if (WIFSIGNALED(status)) {
        int number = WTERMSIG(status);
        const char *name = sigabbrev_np(number);
        if (name)
            snprintf(ending.signal, sizeof ending.signal, "SIG%s", name);
        else
            snprintf(ending.signal, sizeof ending.signal, "SIG%d", number);
        ending.status = STATUS_SIGNAL_BASE + number;
        ending.worth_telling = number != SIGINT && number != SIGPIPE;
    }
    return ending;
}

static struct ending see_to_end(const struct launch *launch, pid_t child, const sigset_t *awaited,
                                const pid_list *strangers)
{
    int status = 0;
    if (launch->live)
        live_start(launch->live);
    if (wait_for(child, awaited, launch->limit_ms, &status))
        return describe_ending(child, status);
    struct ending ending = describe_ending(child, W_EXITCODE(0, SIGKILL));
    ending.timed_out = true;
    ending.killed = kill_descendants(strangers);
    return ending;
}

/* Those that are pending were meant for the program. */
static void accept_interruption(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

struct ending run_process(const struct launch *launch)
{
    sigset_t awaited;
    struct inheritance inheritance = take_over_signals(&awaited);
    struct relay relay = {.input = STDERR_FILENO};
    if (launch->keeps_stderr && !relay_start(&relay))
        return (struct ending){.status = STATUS_RUN_FAILED};
    inheritance.errors = relay.input;
    pid_list strangers = launch->limit_ms ? adopt_descendants() : (pid_list){0};
    pid_t child = 0;
    struct ending ending = {.status = start(launch, &inheritance, &child)};
    if (!ending.status)
        ending = see_to_end(launch, child, &awaited, &strangers);
    free(strangers.items);
    if (launch->keeps_stderr)
        ending.stderr_tail = relay_finish(&relay, &ending.stderr_tail_size);
    if (launch->live)
        accept_interruption();
    return ending;
}
