#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "decoder/output/location.h"
#include "decoder/replay/machine.h"
#include "decoder/support/watched.h"

enum {
    PAGE = 4096,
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
    machine = (struct machine){.plan = plan,
                               .outcome = &shared->outcome,
                               .zeroes_buffers = options->zeroes_buffers,
                               .platform_name = options->platform};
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

static const struct plan_step *step_at(const struct plan *plan, const step_list *steps,
                                       size_t position)
{
    return &plan->steps.items[position < steps->count ? steps->items[position] : 0];
}

static void watch(struct watched *child, const struct plan *plan, const step_list *steps,
                  const struct trial_options *options)
{
    bool is_late = false;
    while (!is_late && watched_is_running(child)) {
        size_t reached = __atomic_load_n(&shared->outcome.reached, __ATOMIC_RELAXED);
        if (watched_idle_seconds(child, reached) >
            patience_for(plan, step_at(plan, steps, reached), options))
            break;
        is_late = options->total_seconds > 0 && child->seconds > options->total_seconds;
    }
    watched_stop(child);
    shared->outcome.ran_out_of_time = is_late;
    shared->outcome.seconds = child->seconds;
}

/* A driver's handler can hide an abort from the child's, and then only the recording can tell. */
static bool failed_on_another_thread(const struct plan *plan, const struct failure *failure)
{
    if (shared->has_faulted)
        return !shared->faulted_on_own_thread;
    return failure->kind == FAILURE_SIGNAL && plan->failure.kind == FAILURE_SIGNAL &&
           !plan->failure.function;
}

static void describe_end(struct outcome *outcome, const struct watched *child,
                         const struct plan *plan, const struct plan_step *step)
{
    struct failure *failure = &outcome->failure;
    if (!child->has_ended) {
        failure->kind = FAILURE_HANG;
    } else if (child->signal[0]) {
        failure->kind = FAILURE_SIGNAL;
        failure->is_unseen = !shared->has_faulted;
        snprintf(failure->signal, sizeof failure->signal, "%s", child->signal);
    } else if (!outcome->is_complete) {
        failure->kind = FAILURE_EXIT;
        failure->status = child->status;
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
    struct watched child;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    if (!watched_start(&child)) {
        snprintf(outcome.trouble, sizeof outcome.trouble, "cannot start a process: %s",
                 strerror(errno));
    } else if (child.pid == 0) {
        be_the_child(plan, steps, options);
    } else {
        watch(&child, plan, steps, options);
        outcome = shared->outcome;
        describe_end(&outcome, &child, plan, step_at(plan, steps, outcome.reached));
    }
    munmap(shared, sizeof *shared);
    return outcome;
}
