#include "shim/os/posix/exit.h"

#include <stdlib.h>
#include <unistd.h>

#include "shim/act/timing_queues.h"
#include "shim/entry/nesting.h"
#include "shim/os/posix/backtrace.h"
#include "shim/os/posix/linker.h"
#include "shim/os/posix/modules.h"
#include "shim/os/posix/signal_stack.h"
#include "shim/record/note.h"
#include "shim/session.h"

extern int at_thread_exit(void (*destructor)(void *), void *argument,
                          void *module) __asm__("__cxa_thread_atexit_impl");

static atomic_uint noted_generation;

struct departure {
    int status;
    const char *function;
    bool is_in_driver;
    ucontext_t context;
};

static void write_exit(void *argument)
{
    const struct departure *departure = argument;
    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = 0;
    if (departure->is_in_driver) {
        modules_refresh();
        depth = unwind_from(&departure->context, frames, TRACE_MAX_FRAMES);
    }
    NOTE_WRITE(exit, [FIELD_exit_status] = field_number((uint64_t)(int64_t)departure->status),
               [FIELD_exit_function] = field_text(departure->function),
               [FIELD_exit_stack] = field_stack(frames, depth));
}

static void note_exit(int status, const char *function, uintptr_t caller_stack)
{
    struct thread *thread = session_is_own() ? thread_in_trace() : NULL;
    if (!thread)
        return;
    noted_generation = session.generation;
    struct departure departure = {.status = status, .function = function};
    departure.is_in_driver = nesting_thread_in_driver(caller_stack);
    if (departure.is_in_driver)
        getcontext(&departure.context);
    os_run_aside(write_exit, &departure, signal_stack_for_work(thread, (uintptr_t)&departure));
}

static void on_exit_handler(int status, void *unused)
{
    (void)unused;
    if (noted_generation != session.generation)
        note_exit(status, "exit", (uintptr_t)&status);
}

/* Returning from main bypasses the exit hook, and handlers that were registered later run before
 * ours. The main thread's destructors run before any of them. */
static void on_main_thread_exit(void *unused)
{
    (void)unused;
    if (noted_generation != session.generation && session_is_own()) {
        timed_queues_sweep_at_exit();
        note_write(NOTE_exit_start, NULL, 0);
    }
}

void exit_watch(void)
{
    on_exit(on_exit_handler, NULL);
    if (gettid() == getpid())
        at_thread_exit(on_main_thread_exit, NULL, (void *)&noted_generation);
}

OS_EXPORT void exit(int status)
{
    if (session_is_own())
        timed_queues_sweep_at_exit();
    note_exit(status, "exit", (uintptr_t)&status);
    NEXT(exit)(status);
    __builtin_unreachable();
}

/* These may be called where nothing else is safe, so they leave the driver alone. */
#define EXIT_HOOK(name)                               \
    OS_EXPORT void name(int status)                   \
    {                                                 \
        note_exit(status, #name, (uintptr_t)&status); \
        NEXT(name)(status);                           \
        __builtin_unreachable();                      \
    }

EXIT_HOOK(_exit)
EXIT_HOOK(_Exit)
