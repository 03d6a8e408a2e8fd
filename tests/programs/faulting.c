/* Faults under handlers that are set and chained in awkward ways. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "marks.h"
#include "modes.h"

struct kernel_action {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)(void);
    unsigned char mask[8];
};

static struct kernel_action saved;

static void say(const char *line)
{
    REQUIRE(write(STDOUT_FILENO, line, strlen(line)) > 0);
}

static void first_handler(int number, siginfo_t *info, void *context)
{
    say("first\n");
    _exit(7);
}

static void chaining_handler(int number, siginfo_t *info, void *context)
{
    say("chaining\n");
    saved.handler(number, info, context);
}

static void handle(void (*handler)(int, siginfo_t *, void *), int flags)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
              NULL);
}

static void raw_chain(char **arguments)
{
    handle(first_handler, 0);
    mark(1);
    syscall(SYS_rt_sigaction, SIGSEGV, NULL, &saved, sizeof saved.mask);
    struct kernel_action action = saved;
    action.handler = chaining_handler;
    syscall(SYS_rt_sigaction, SIGSEGV, &action, NULL, sizeof saved.mask);
    fault_in_a_call();
}

static long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* raw-late quiet|busy: sets a handler between two calls from one site, and then sleeps or goes on
 * calling. Says whose handler the kernel has in the end. */
static void raw_late(char **arguments)
{
    const int is_busy = strcmp(arguments[0], "busy") == 0, warm_up = 100;
    long until = 0;
    handle(first_handler, 0);
    for (int i = 0; i <= warm_up + 1 || milliseconds() < until; i++) {
        mark(1);
        if (i != warm_up)
            continue;
        syscall(SYS_rt_sigaction, SIGSEGV, NULL, &saved, sizeof saved.mask);
        saved.handler = chaining_handler;
        syscall(SYS_rt_sigaction, SIGSEGV, &saved, NULL, sizeof saved.mask);
        if (is_busy)
            until = milliseconds() + 200;
        else
            usleep(3000);
    }
    syscall(SYS_rt_sigaction, SIGSEGV, NULL, &saved, sizeof saved.mask);
    say(saved.handler == chaining_handler ? "the program's\n" : "another\n");
}

static int recurse(volatile char *caller) // NOLINT(misc-no-recursion)
{
    volatile char frame[256] = {1};
    return caller[0] ? recurse(frame) + frame[0] : 0;
}

/* Without a stack of its own the handler cannot run. */
static void overflow(char **arguments)
{
    static char stack[16 * 1024];
    if (arguments[0])
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    handle(first_handler, SA_ONSTACK);
    mark(1);
    recurse("x");
}

static void unprotect(int number, siginfo_t *info, void *context)
{
    mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
}

static void on_purpose(char **arguments)
{
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    handle(unprotect, 0);
    for (int i = 0; i < 2000; i++) {
        mark(1);
        mprotect((void *)page, 1, PROT_NONE);
        *page = 1;
    }
    signal(SIGSEGV, SIG_DFL);
    fault_in_a_call();
}

static char spare_stack[64 * 1024];

static void say_which_stack(int number, siginfo_t *info, void *context)
{
    stack_t present;
    sigaltstack(NULL, &present);
    say((uintptr_t)&present - (uintptr_t)spare_stack < sizeof spare_stack ? "spare\n" : "usual\n");
    REQUIRE(present.ss_sp == spare_stack);
    if (number == SIGSEGV)
        unprotect(number, info, context);
}

/* The spare stack is some library's, and the handler has not asked for it. */
static void foreign_stack(char **arguments)
{
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mark(1);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK) {
        struct sigaction action = {.sa_sigaction = say_which_stack, .sa_flags = SA_SIGINFO | flags};
        sigaction(SIGSEGV, &action, NULL);
        sigaction(SIGFPE, &action, NULL);
        mprotect((void *)page, 1, PROT_NONE);
        *page = 1;
        raise(SIGFPE);
    }
}

/* The first backtrace makes libunwind open a pipe, whose numbers then become the program's. */
static void with_reused_descriptors(char **arguments)
{
    mark(1);
    closefrom(3);
    for (int i = 0; i < 8; i++)
        REQUIRE(open(arguments[0], O_RDWR | O_CREAT, 0600) >= 0);
    handle(unprotect, 0);
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    for (int descriptor = 3; descriptor < 3 + 8; descriptor++) {
        struct stat status;
        REQUIRE(fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0);
    }
}

static void give_up(int number, siginfo_t *info, void *context)
{
    signal(number, SIG_DFL); // NOLINT(cert-sig30-c,bugprone-signal-handler)
}

/* As Rust and LLVM do: the handler steps aside, and the fault comes again. Its stack lies at a
 * higher address than the call. */
static void stepping_aside(char **arguments)
{
    char stack[sizeof spare_stack];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    handle(give_up, SA_ONSTACK);
    fault_in_a_call();
    say("survived\n");
}

static void null_call(char **arguments)
{
    static void *empty_table[256];
    void **object = empty_table;
    clFinish((cl_command_queue)&object);
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"raw-chain", raw_chain},
        {"raw-late", raw_late},
        {"overflow", overflow},
        {"on-purpose", on_purpose},
        {"foreign-stack", foreign_stack},
        {"null-call", null_call},
        {"stepping-aside", stepping_aside},
        {"reused-descriptors", with_reused_descriptors},
        {0},
    };
    return run_mode(modes, argv);
}
