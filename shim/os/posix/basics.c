/* Memory, clocks, messages, and work done out of the program's way. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "shim/arch/arch.h"
#include "shim/os/os.h"
#include "shim/os/posix/checkers.h"
#include "shim/os/posix/messages.h"

enum { KERNEL_SIGSET_SIZE = _NSIG / 8, NS_PER_SECOND = 1000000000 };

void *os_allocate(size_t size)
{
    int saved_errno = errno;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved_errno;
    return memory == MAP_FAILED ? NULL : memory;
}

void os_free(void *memory, size_t size)
{
    munmap(memory, size);
}

/* The kernel reads the new mask before it looks at `how`, so the error says which was at fault. */
static bool is_read_as_a_mask(uintptr_t address)
{
    const int invalid_how = -1;
    return syscall(SYS_rt_sigprocmask, invalid_how, address, NULL, KERNEL_SIGSET_SIZE) &&
           errno == EINVAL;
}

/* Not the usual way, since sandboxes kill for this system call. */
static bool is_read_from_outside(uintptr_t address)
{
    char byte;
    struct iovec here = {&byte, 1}, there = {(void *)address, 1};
    return process_vm_readv(getpid(), &here, 1, &there, 1, 0) == 1;
}

bool os_is_readable(uintptr_t address)
{
    uintptr_t aligned = address / KERNEL_SIGSET_SIZE * KERNEL_SIGSET_SIZE;
    int saved_errno = errno;
    bool readable =
        aligned && (is_under_valgrind ? is_read_from_outside : is_read_as_a_mask)(aligned);
    errno = saved_errno;
    return readable;
}

struct quiet {
    int saved_errno;
    int cancel_state;
    sigset_t mask;
};

static void begin_quiet(struct quiet *quiet)
{
    sigset_t all;
    quiet->saved_errno = errno;
    sigfillset(&all);
    /* A blocked one kills, and the trace's mappings raise it if the file is emptied. */
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &all, &quiet->mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &quiet->cancel_state);
}

static void end_quiet(const struct quiet *quiet)
{
    pthread_setcancelstate(quiet->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &quiet->mask, NULL);
    errno = quiet->saved_errno;
}

void os_run_aside(void (*work)(void *), void *argument, void *stack_top)
{
    struct quiet quiet;
    begin_quiet(&quiet);
    if (stack_top)
        arch_call_on_stack(work, argument, stack_top);
    else
        work(argument);
    end_quiet(&quiet);
}

void os_yield(void)
{
    sched_yield();
}

void os_nap(void)
{
    const struct timespec length = {.tv_nsec = 200000};
    struct os_errors errors = os_save_errors();
    /* nanosleep is a cancellation point. */
    syscall(SYS_nanosleep, &length, NULL);
    os_restore_errors(errors);
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t os_monotonic_ns(void)
{
    return read_clock(CLOCK_MONOTONIC_RAW);
}

uint64_t os_unix_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

static struct stat first_stderr;

void messages_prepare(void)
{
    fstat(STDERR_FILENO, &first_stderr);
}

static bool has_first_stderr(void)
{
    struct stat now;
    return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

/* A closed pipe or a full file on stderr raises a signal that the program has not earned. */
static void write_to_stderr(const char *line, size_t length)
{
    sigset_t pending, raised;
    sigpending(&pending);
    if (write(STDERR_FILENO, line, length) >= 0 || (errno != EPIPE && errno != EFBIG))
        return;
    int number = errno == EPIPE ? SIGPIPE : SIGXFSZ;
    sigemptyset(&raised);
    sigaddset(&raised, number);
    if (!sigismember(&pending, number))
        sigtimedwait(&raised, NULL, &(struct timespec){0});
}

void os_message(const char *format, ...)
{
    struct quiet quiet;
    begin_quiet(&quiet);
    char line[OS_PATH_SIZE + 256] = "cltrace: ";
    size_t length = sizeof "cltrace: " - 1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    for (; line[length]; length++) {
        if ((unsigned char)line[length] < ' ' || line[length] == '\177')
            line[length] = '?';
    }
    line[length] = '\n';
    if (has_first_stderr())
        write_to_stderr(line, length + 1);
    end_quiet(&quiet);
}
