/* Makes calls from threads, children and the odd moments of a process's life. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "marks.h"
#include "modes.h"

enum { ENOUGH_TO_FILL_BLOCKS = 100000, MAX_THREADS = 64 };

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static void wait_for_children(void)
{
    for (int status; wait(&status) > 0;)
        REQUIRE(status == 0);
}

static void *mark_on_thread(void *times)
{
    mark_often(1, (long)times);
    return NULL;
}

static void run_threads(long count, long calls, const pthread_attr_t *attributes)
{
    pthread_t threads[MAX_THREADS];
    REQUIRE(count <= MAX_THREADS);
    for (long i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], attributes, mark_on_thread, (void *)calls) == 0);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* PROCESSES THREADS CALLS */
static void crowd(char **arguments)
{
    for (long i = 0; i < number(arguments[0]); i++) {
        if (fork() == 0) {
            run_threads(number(arguments[1]), number(arguments[2]), NULL);
            exit(0);
        }
    }
    wait_for_children();
}

static void short_threads(char **arguments)
{
    for (long i = 0; i < number(arguments[0]); i += 10)
        run_threads(10, 3, NULL);
}

static void *mark_together(void *barrier)
{
    pthread_barrier_wait(barrier);
    mark(1);
    pause();
    return NULL;
}

/* MICROSECONDS */
static void killed_while_threads_start(char **arguments)
{
    pthread_barrier_t barrier;
    pthread_t thread;
    mark(0);
    pthread_barrier_init(&barrier, NULL, MAX_THREADS + 1);
    for (int i = 0; i < MAX_THREADS; i++)
        REQUIRE(pthread_create(&thread, NULL, mark_together, &barrier) == 0);
    pthread_barrier_wait(&barrier);
    usleep((useconds_t)number(arguments[0]));
    raise(SIGKILL);
}

static void tiny_stack(char **arguments)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
    run_threads(1, ENOUGH_TO_FILL_BLOCKS, &attributes);
}

static void once(char **arguments)
{
    mark((cl_uint)number(arguments[0]));
}

static void once_after_a_command(char **arguments)
{
    REQUIRE(system(arguments[0]) == 0); // NOLINT(cert-env33-c)
    mark(2);
}

static void replaced(char **arguments)
{
    mark(1);
    REQUIRE(execlp("lifecycle", "lifecycle", "once", "2", (char *)NULL) == 0);
}

static void spawning(char **arguments)
{
    pid_t child;
    mark(1);
    REQUIRE(posix_spawnp(&child, "lifecycle", NULL, NULL,
                         (char *[]){"lifecycle", "once", "2", NULL}, environ) == 0);
    REQUIRE(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
    if (fork() == 0)
        exit(0);
    wait_for_children();
    mark(3);
}

static void raw_fork(char **arguments)
{
    mark_often(1, 10);
    long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    mark_often(child ? 1 : 2, 1000);
    wait_for_children();
}

static void *look_up_for_ever(void *loader)
{
    while (dlsym(loader, "clFinish")) {
    }
    return NULL;
}

static void fork_during_lookups(char **arguments)
{
    pthread_t thread;
    mark(1);
    pthread_create(&thread, NULL, look_up_for_ever, dlopen("libOpenCL.so.1", RTLD_NOW));
    for (int i = 0; i < 25; i++) {
        if (fork() == 0) {
            mark(2);
            _exit(0);
        }
        wait_for_children();
    }
}

static void mark_in_child(void)
{
    mark(2);
}

static void fork_with_a_handler(char **arguments)
{
    pthread_atfork(NULL, NULL, mark_in_child);
    mark(1);
    if (fork() == 0)
        mark(3);
    wait_for_children();
}

static void daemonising(char **arguments)
{
    mark(1);
    closefrom(3);
    int own = open("own", O_WRONLY | O_CREAT, 0600);
    for (int descriptor = own + 1; descriptor < 1020; descriptor++)
        dup2(own, descriptor);
    REQUIRE(chdir("/") == 0);
    mark_often(1, ENOUGH_TO_FILL_BLOCKS);
    if (fork() == 0)
        mark(2);
    wait_for_children();
}

static void truncating(char **arguments)
{
    mark_often(1, ENOUGH_TO_FILL_BLOCKS);
    REQUIRE(truncate(arguments[0], 0) == 0);
    mark_often(1, ENOUGH_TO_FILL_BLOCKS);
}

static void mark_at_exit(void)
{
    mark(4);
}

static void mark_at_thread_end(void *unused)
{
    mark(2);
}

static void *end_with_a_destructor(void *unused)
{
    pthread_key_t key;
    mark(1);
    pthread_key_create(&key, mark_at_thread_end);
    pthread_setspecific(key, &key);
    return NULL;
}

static void odd_moments(char **arguments)
{
    pthread_t thread;
    atexit(mark_at_exit);
    pthread_create(&thread, NULL, end_with_a_destructor, NULL);
    pthread_join(thread, NULL);
    mark(3);
}

static int is_odd_moments;

static void before_any_constructor(int argc, char **argv, char **environment)
{
    is_odd_moments = argc > 1 && strcmp(argv[1], "odd-moments") == 0;
}
__attribute__((section(".preinit_array"), used)) static __typeof__(before_any_constructor) *early =
    before_any_constructor;

__attribute__((constructor)) static void before_main(void)
{
    if (is_odd_moments)
        mark(0);
}

__attribute__((destructor)) static void after_main(void)
{
    if (is_odd_moments)
        mark(5);
}

static sigjmp_buf escape;

static void jump_out(int signal_number)
{
    siglongjmp(escape, 1); // NOLINT(cert-sig30-c,bugprone-signal-handler)
}

/* The array leaves what the abandoned call had on the stack untouched. */
static void mark_from_deeper(void)
{
    volatile char untouched[8192];
    untouched[0] = 1;
    mark((cl_uint)untouched[0]);
}

static void jumping(char **arguments)
{
    signal(SIGSEGV, jump_out);
    for (volatile int i = 0; i < 100; i++) {
        if (!sigsetjmp(escape, 1))
            fault_in_a_call();
        if (i % 2)
            mark_from_deeper();
    }
}

static volatile sig_atomic_t interruptions;

static void mark_in_handler(int signal_number)
{
    mark(2); // NOLINT(cert-sig30-c,bugprone-signal-handler)
    interruptions++;
}

static void interrupted(char **arguments)
{
    long calls = 1;
    mark(1);
    signal(SIGALRM, mark_in_handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (; interruptions < 300; calls++)
        mark(1);
    signal(SIGALRM, SIG_IGN);
    printf("%ld\n", calls + interruptions);
}

static __typeof__(clGetDeviceIDs) *get_devices;

static void call_both_ways(int signal_number)
{
    // NOLINTBEGIN(cert-sig30-c,bugprone-signal-handler)
    REQUIRE(clSetKernelArg(NULL, 2, 0, NULL) == CL_INVALID_KERNEL);
    REQUIRE(get_devices(NULL, 0, 0, NULL, NULL) == CL_DEVICE_NOT_FOUND);
    /* Set anew each time, so that a slow machine still gets back to the interrupted code. */
    if (signal_number)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200}}, NULL);
    // NOLINTEND(cert-sig30-c,bugprone-signal-handler)
    interruptions++;
}

/* The argument is libvendor, whose answer differs from the loader's. */
static void interrupted_through_pointers(char **arguments)
{
    get_devices = (__typeof__(get_devices))dlsym(dlopen(arguments[0], RTLD_NOW), "clGetDeviceIDs");
    call_both_ways(0);
    signal(SIGALRM, call_both_ways);
    raise(SIGALRM);
    while (interruptions < 1000)
        REQUIRE(get_devices(NULL, 0, 0, NULL, NULL) == CL_DEVICE_NOT_FOUND);
    signal(SIGALRM, SIG_IGN);
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"crowd", crowd},
        {"short-threads", short_threads},
        {"killed-while-threads-start", killed_while_threads_start},
        {"tiny-stack", tiny_stack},
        {"once", once},
        {"after", once_after_a_command},
        {"exec", replaced},
        {"spawn", spawning},
        {"raw-fork", raw_fork},
        {"fork-during-lookups", fork_during_lookups},
        {"fork-handler", fork_with_a_handler},
        {"daemon", daemonising},
        {"odd-moments", odd_moments},
        {"longjmp", jumping},
        {"interrupted", interrupted},
        {"interrupted-pointers", interrupted_through_pointers},
        {"truncated", truncating},
        {0},
    };
    return run_mode(modes, argv);
}
