#include "shim/os/posix/signal_stack.h"

#include <signal.h>
#include <sys/mman.h>

#include "shim/os/posix/linker.h"
#include "shim/settings.h"
#include "signal_context.h"

/* The program's handlers run on it too, and some exit from there. Only touched pages cost. */
enum { STACK_SIZE = 1 << 20, GUARD_SIZE = 64 * 1024 };

static _Thread_local stack_t withdrawn __attribute__((tls_model("initial-exec")));

static bool allocate(struct thread *thread)
{
    if (!thread->os.signal_stack && (thread->os.signal_stack = os_allocate(STACK_SIZE)))
        mprotect(thread->os.signal_stack, GUARD_SIZE, PROT_NONE);
    return thread->os.signal_stack;
}

bool signal_stack_holds(const struct thread *thread, uintptr_t address)
{
    return thread && thread->os.signal_stack &&
           address - (uintptr_t)thread->os.signal_stack < STACK_SIZE;
}

void *signal_stack_for_work(struct thread *thread, uintptr_t here)
{
    if (signal_stack_holds(thread, here) || !allocate(thread))
        return NULL;
    return thread->os.signal_stack + STACK_SIZE;
}

uintptr_t os_stack_position(const struct thread *thread, uintptr_t here)
{
    stack_t present;
    bool is_on_a_spare =
        signal_stack_holds(thread, here) || (NEXT(sigaltstack)(NULL, &present) == 0 &&
                                             here - (uintptr_t)present.ss_sp < present.ss_size);
    /* A spare stack can lie above or below the open calls, so it counts as deeper than any. */
    return is_on_a_spare ? 0 : here;
}

void os_thread_watch(struct thread *thread)
{
    stack_t present;
    if (settings.signals && NEXT(sigaltstack)(NULL, &present) == 0 &&
        (present.ss_flags & SS_DISABLE) && allocate(thread))
        NEXT(sigaltstack)
    (&(stack_t){.ss_sp = thread->os.signal_stack, .ss_size = STACK_SIZE}, NULL);
}

static void disable(void *unused)
{
    (void)unused;
    NEXT(sigaltstack)(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void signal_stack_remove(struct thread *thread)
{
    stack_t present;
    if (thread->os.signal_stack && NEXT(sigaltstack)(NULL, &present) == 0 &&
        signal_stack_holds(thread, (uintptr_t)present.ss_sp))
        disable(NULL);
}

bool signal_stack_is_programs(const ucontext_t *context)
{
    uintptr_t start = (uintptr_t)context->uc_stack.ss_sp;
    struct address_range spare = {start, start + context->uc_stack.ss_size};
    return range_holds(spare, (uintptr_t)context) && !range_holds(spare, interrupted_sp(context)) &&
           !signal_stack_holds(os_current_thread(), start);
}

void signal_stack_withdraw(ucontext_t *context)
{
    const uintptr_t red_zone = 128, alignment = 16;
    withdrawn = context->uc_stack;
    context->uc_stack = (stack_t){.ss_flags = SS_DISABLE};
    /* The kernel refuses to disable the stack that the caller is on. */
    os_run_aside(disable, NULL, (void *)((interrupted_sp(context) - red_zone) & -alignment));
}

void signal_stack_reinstate(ucontext_t *context)
{
    if (!withdrawn.ss_size)
        return;
    context->uc_stack = withdrawn;
    withdrawn.ss_size = 0;
    NEXT(sigaltstack)(&context->uc_stack, NULL);
}

OS_EXPORT int sigaltstack(const stack_t *stack, stack_t *old)
{
    int result = NEXT(sigaltstack)(stack, old);
    if (result == 0 && old && signal_stack_holds(os_current_thread(), (uintptr_t)old->ss_sp))
        *old = (stack_t){.ss_flags = SS_DISABLE};
    return result;
}
