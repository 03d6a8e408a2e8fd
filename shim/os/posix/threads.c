/* Ties the shim's state to threads, and follows the threads that drivers create. */
#include <pthread.h>
#include <unistd.h>

#include "shim/arch/arch.h"
#include "shim/entry/nesting.h"
#include "shim/os/posix/linker.h"
#include "shim/os/posix/signal_stack.h"
#include "shim/record/note.h"

_Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));

static pthread_key_t end_key;

/* A later destructor that calls OpenCL makes the thread anew, and so runs this again. */
static void on_thread_end(void *argument)
{
    struct thread *thread = argument;
    thread_ended(thread);
    signal_stack_remove(thread);
    current_thread = NULL;
    thread->os.holds_dl_error = false;
    thread_release(thread);
}

static void create_key(void)
{
    pthread_key_create(&end_key, on_thread_end);
}

void os_thread_adopt(struct thread *thread)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    current_thread = thread;
    pthread_once(&once, create_key);
    pthread_setspecific(end_key, thread);
    errno = saved_errno;
}

uint32_t os_thread_id(void)
{
    return (uint32_t)gettid();
}

static void *run_drivers_thread(void *argument)
{
    struct thread *thread = argument;
    os_thread_adopt(thread);
    thread->is_drivers = thread->is_watched = true;
    os_thread_watch(thread);
    return thread->os.routine(thread->os.argument);
}

OS_EXPORT int pthread_create(pthread_t *created, const pthread_attr_t *attributes,
                             void *(*routine)(void *), void *argument)
{
    struct thread *thread = nesting_thread_in_driver((uintptr_t)&routine) ? thread_reserve() : NULL;
    if (!thread)
        return NEXT(pthread_create)(created, attributes, routine, argument);
    thread->os.routine = routine;
    thread->os.argument = argument;
    /* The new thread inherits this FP state, and keeps it whatever the program masks later. */
    NOTE_WRITE(thread_start, [FIELD_thread_start_new_thread] = field_number(thread->number),
               [FIELD_thread_start_routine] = field_number((uintptr_t)routine),
               [FIELD_thread_start_fp] = field_number(arch_fp_state()));
    int error = NEXT(pthread_create)(created, attributes, run_drivers_thread, thread);
    if (error)
        thread_release(thread);
    return error;
}
