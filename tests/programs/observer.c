/* Prints what a program can see of its own state around OpenCL calls. */
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fp_control.h"
#include "marks.h"
#include "modes.h"

/* Enough for the first call, sealed blocks and the periodic checks. */
enum { MANY = 200000, PAGE = 4096 };

static void error_numbers(char **arguments)
{
    static char large[1 << 16];
    mark(0);
    for (int i = 0; i < MANY; i++) {
        errno = i % 100 + 1;
        clSetKernelArg(NULL, 1, i % 5000 ? 4 : sizeof large, i % 7 ? large : (char *)PAGE);
        REQUIRE(errno == i % 100 + 1);
    }
}

/* After the first call, the tracer's writes fail. */
static void error_numbers_without_a_trace(char **arguments)
{
    mark(0);
    closefrom(3);
    unlink(arguments[0]);
    error_numbers(arguments);
}

/* No call here is a cancellation point, though the tracer's writes would be. */
static void pending_cancellation(char **arguments)
{
    pthread_cancel(pthread_self());
    mark_often(1, MANY);
    _exit(5);
}

static void dl_errors(char **arguments)
{
    REQUIRE(!dlopen("libabsent.so", RTLD_NOW));
    mark_often(1, MANY);
    puts(dlerror());
    REQUIRE(!dlerror());
    cl_uint count;
    clGetPlatformIDs(0, NULL, &count);
    const char *error = dlerror();
    puts(error ? error : "no error");
}

static void print_fp(void)
{
    struct fp_control control = fp_control_get();
    printf("%x %x %x\n", control.x87, control.mxcsr, fetestexcept(FE_ALL_EXCEPT));
}

static void fp_state(char **arguments)
{
    cl_platform_id platform;
    cl_device_id device;
    fesetround(FE_UPWARD);
    feenableexcept(FE_INEXACT | FE_INVALID);
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    mark_often(1, MANY);
    print_fp();
    fedisableexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO | FE_OVERFLOW);
    clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    mark_often(1, MANY);
    print_fp();
}

static void report_mask(int number)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    // NOLINTNEXTLINE(cert-sig30-c,bugprone-signal-handler)
    printf("handling %d: %d %d\n", number, sigismember(&blocked, number),
           sigismember(&blocked, SIGUSR1));
}

static void print_dispositions(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        printf("%d: %ld %x %d\n", numbers[i],
               action.sa_handler == report_mask ? -1 : (long)action.sa_handler, action.sa_flags,
               sigismember(&action.sa_mask, SIGUSR1));
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("stack %d %zu\n", stack.ss_flags, stack.ss_size);
}

static void dispositions(char **arguments)
{
    struct sigaction action = {.sa_handler = report_mask, .sa_flags = SA_RESTART};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGBUS, &action, NULL);
    signal(SIGSYS, SIG_IGN);
    mark(1);
    print_dispositions();
    REQUIRE(signal(SIGILL, report_mask) == SIG_DFL && signal(SIGILL, report_mask) == report_mask);
    action.sa_flags = (int)(SA_RESETHAND | SA_NODEFER);
    sigaction(SIGFPE, &action, NULL);
    mark(1);
    print_dispositions();
    raise(SIGSYS);
    raise(SIGBUS);
    raise(SIGFPE);
    print_dispositions();
    raise(SIGFPE);
}

/* Each argument names a function that works as `signal` does. */
static void older_signal_functions(char **names)
{
    mark(1);
    for (; *names; names++) {
        __typeof__(signal) *set = (__typeof__(signal) *)dlsym(RTLD_DEFAULT, *names);
        REQUIRE(set(SIGBUS, report_mask) == SIG_DFL);
        usleep(2000); /* the shim looks at the handlers once a millisecond */
        mark(1);
        REQUIRE(set(SIGBUS, SIG_DFL) == report_mask);
    }
    raise(SIGBUS);
}

static void descriptors(char **arguments)
{
    mark_often(1, MANY);
    printf("%d\n", open("/dev/null", O_RDONLY));
}

static void own_file(char **arguments)
{
    close(STDERR_FILENO);
    REQUIRE(creat(arguments[0], 0600) == STDERR_FILENO);
    mark(1);
}

static void pass_pointer(const void *pointer)
{
    cl_int status = 0;
    printf("%d ", clSetKernelArg(NULL, 0, 16, pointer));
    printf("%d ",
           clEnqueueNDRangeKernel(NULL, NULL, 3, pointer, pointer, pointer, 2, pointer, NULL));
    clCreateKernel(NULL, pointer, &status);
    printf("%d ", status);
    clCreateProgramWithSource(NULL, 2, (const char **)pointer, NULL, &status);
    clCreateProgramWithSource(NULL, 1, (const char *[]){pointer}, NULL, &status);
    printf("%d\n", status);
}

static void wild_pointers(char **arguments)
{
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_NONE);
    memset(pages, 'x', PAGE);
    pass_pointer(NULL);
    pass_pointer((void *)8);
    pass_pointer((void *)-1);
    pass_pointer(pages + PAGE - 3);
    /* The shim has seen this page readable. */
    munmap(pages, PAGE);
    if (!arguments[0])
        pass_pointer(pages);
    printf("%d\n", clEnqueueMarkerWithWaitList(NULL, ~0U, (cl_event *)&pages, NULL));
}

static void wild_while_blocked(char **arguments)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    wild_pointers((char *[]){"not after unmapping"});
}

/* Sends the argument in capitals, so that the command line in the trace does not match. */
static void send_buffer(char **arguments)
{
    char *data = strdup(arguments[0]);
    size_t size = strlen(data);
    for (size_t i = 0; i < size; i++)
        data[i] = (char)toupper(data[i]);
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
    REQUIRE(buffer != NULL);
    clEnqueueWriteBuffer(NULL, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);
    clEnqueueReadBuffer(NULL, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);
    free(data);
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"errno", error_numbers},
        {"errno-without-a-trace", error_numbers_without_a_trace},
        {"cancellation", pending_cancellation},
        {"dlerror", dl_errors},
        {"fp", fp_state},
        {"dispositions", dispositions},
        {"older-signal", older_signal_functions},
        {"descriptors", descriptors},
        {"own-file", own_file},
        {"wild", wild_pointers},
        {"wild-while-blocked", wild_while_blocked},
        {"buffer", send_buffer},
        {0},
    };
    return run_mode(modes, argv);
}
