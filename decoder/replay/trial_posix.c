#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "decoder/output/location.h"
#include "decoder/replay/machine.h"

enum {
    PAGE = 4096,
    WATCH_MS = 50,
    /* Without --timeout: how long a step may take, in seconds and in longest recorded calls. */
    STEP_SECONDS = 60,
    STEP_FACTOR = 100,
    HUNG_STEP_SECONDS = 5,
    HUNG_STEP_FACTOR = 2,
};

struct shared {
    struct outcome outcome;
    bool has_faulted, faulted_on_own_thread;
};

static struct shared *shared;

void machine_give_up(const struct machine *machine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(machine->outcome->trouble, sizeof machine->outcome->trouble, format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void *machine_allocate(size_t size)
{
    return aligned_alloc(PAGE, (size / PAGE + 1) * PAGE);
}

static void *faulting_instruction(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (void *)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__i386__)
    return (void *)context->uc_mcontext.gregs[REG_EIP];
#elif defined(__aarch64__)
    return (void *)context->uc_mcontext.pc;
#else
    (void)context;
    return NULL;
#endif
}

/* Drivers that set handlers of their own pass on what they do not handle. */
static void note_fault(int number, siginfo_t *info, void *context)
{
    (void)info;
    if (__atomic_exchange_n(&shared->has_faulted, true, __ATOMIC_SEQ_CST))
        sleep(1); /* the first thread to fault is about to end the process */
    else
        shared->faulted_on_own_thread = gettid() == getpid();
    char *module = shared->outcome.failure.module;
    Dl_info found;
    if (!module[0] && dladdr(faulting_instruction(context), &found))
        strncat(module, base_name(found.dli_fname), sizeof shared->outcome.failure.module - 1);
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_for_faults(void)
{
    static char stack[64 * 1024];
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = note_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &action, NULL);
}

static _Noreturn void be_the_child(const struct plan *plan, const step_list *steps,
                                   const struct trial_options *options)
{
    static struct machine machine;
    machine = (struct machine){
        .plan = plan, .outcome = &shared->outcome, .platform_name = options->platform};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (options->is_silent) {
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    watch_for_faults();
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        machine_give_up(&machine, "%s; install an OpenCL loader, such as ocl-icd", dlerror());
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (api_is_exported(&api_functions[id]))
            machine.entries[id] = (api_entry)(uintptr_t)dlsym(library, api_functions[id].name);
    }
    machine_run(&machine, steps);
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double patience_for(const struct plan *plan, const struct plan_step *step,
                           const struct trial_options *options)
{
    if (options->step_seconds > 0)
        return options->step_seconds;
    double longest = (double)plan->longest_call_ns / 1e9;
    if (plan->failure.kind == FAILURE_HANG && step->is_unreturned)
        return HUNG_STEP_SECONDS + HUNG_STEP_FACTOR * longest;
    return STEP_SECONDS + STEP_FACTOR * longest;
}

/* The pipe closes when the child ends. False if the child had to be killed. */
static bool wait_for_end(pid_t child, int pipe, int *status, const struct plan *plan,
                         const step_list *steps, const struct trial_options *options)
{
    double start = seconds_now(), step_start = start;
    size_t position = 0;
    while (waitpid(child, status, WNOHANG) == 0) {
        bool has_closed = poll(&(struct pollfd){.fd = pipe}, 1, WATCH_MS) > 0;
        if (has_closed)
            usleep(1000);
        double now = seconds_now();
        size_t reached = __atomic_load_n(&shared->outcome.reached, __ATOMIC_RELAXED);
        if (reached != position && reached < steps->count) {
            position = reached;
            step_start = now;
        }
        const struct plan_step *step =
            &plan->steps.items[steps->count ? steps->items[position] : 0];
        bool is_late = options->total_seconds > 0 && now - start > options->total_seconds;
        if (is_late || now - step_start > patience_for(plan, step, options)) {
            kill(child, SIGKILL);
            waitpid(child, status, 0);
            shared->outcome.ran_out_of_time = is_late;
            return false;
        }
    }
    return true;
}

/* A driver's handler can hide an abort from the child's, and then only the recording can tell. */
static bool failed_on_another_thread(const struct plan *plan, const struct failure *failure)
{
    if (shared->has_faulted)
        return !shared->faulted_on_own_thread;
    return failure->kind == FAILURE_SIGNAL && plan->failure.kind == FAILURE_SIGNAL &&
           !plan->failure.function;
}

static void describe_end(struct outcome *outcome, bool has_ended, int status,
                         const struct plan *plan, const struct plan_step *step)
{
    struct failure *failure = &outcome->failure;
    if (!has_ended) {
        failure->kind = FAILURE_HANG;
    } else if (WIFSIGNALED(status)) {
        const char *name = sigabbrev_np(WTERMSIG(status));
        failure->kind = FAILURE_SIGNAL;
        snprintf(failure->signal, sizeof failure->signal, "SIG%s", name ? name : "RT");
    } else if (!outcome->is_complete) {
        failure->kind = FAILURE_EXIT;
        failure->status = WEXITSTATUS(status);
    }
    bool is_elsewhere = failed_on_another_thread(plan, failure);
    if (failure->kind != FAILURE_NONE && !is_elsewhere && step->kind == STEP_CALL) {
        failure->function = &api_functions[step->function];
        failure->call = step->call;
    }
}

struct outcome trial_run(const struct plan *plan, const step_list *steps,
                         const struct trial_options *options)
{
    struct outcome outcome = {0};
    int ends[2] = {-1, -1}, status = 0;
    double start = seconds_now();
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    /* Where it is ignored, the child's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        be_the_child(plan, steps, options);
    if (child < 0)
        snprintf(outcome.trouble, sizeof outcome.trouble, "cannot start a process: %s",
                 strerror(errno));
    close(ends[1]);
    if (child > 0) {
        bool has_ended = wait_for_end(child, ends[0], &status, plan, steps, options);
        outcome = shared->outcome;
        uint32_t step = outcome.reached < steps->count ? steps->items[outcome.reached] : 0;
        describe_end(&outcome, has_ended, status, plan, &plan->steps.items[step]);
        outcome.seconds = seconds_now() - start;
    }
    close(ends[0]);
    munmap(shared, sizeof *shared);
    return outcome;
}
