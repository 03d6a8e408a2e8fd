#include "shim/os/posix/signals.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shim/entry/nesting.h"
#include "shim/os/posix/checkers.h"
#include "shim/os/posix/fault.h"
#include "shim/os/posix/linker.h"
#include "shim/os/posix/signal_stack.h"
#include "shim/os/posix/trace_file.h"
#include "shim/record/note.h"
#include "shim/session.h"
#include "signal_context.h"

typedef void signal_handler(int number, siginfo_t *info, void *context);

/* The C library's own entry, which no sanitizer or signal chaining library replaces. */
extern int libc_sigaction(int number, const struct sigaction *action,
                          struct sigaction *old) __asm__("__sigaction");

#define RESTORER_FLAG 0x04000000U
/* The flags in which the kernel's action differs from the program's. */
#define REPLACED_FLAGS ((unsigned)SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | RESTORER_FLAG)

enum { MAX_DISPOSITIONS = 64 };

static const int watched[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static struct disposition {
    atomic_bool is_ready;
    signal_handler *handler;
    unsigned flags; /* those among REPLACED_FLAGS */
} dispositions[MAX_DISPOSITIONS];
static atomic_uint disposition_count;
static atomic_bool is_watching;

_Atomic bool os_touch_is_guarded;
static atomic_uint unguarded_signals;

static void on_signal(const struct disposition *disposition, int number, siginfo_t *info,
                      ucontext_t *context);

// clang-format off
#define EIGHT(m, a) m(a, 0) m(a, 1) m(a, 2) m(a, 3) m(a, 4) m(a, 5) m(a, 6) m(a, 7)
#define EACH_FRONT(m) \
    EIGHT(m, 0) EIGHT(m, 1) EIGHT(m, 2) EIGHT(m, 3) EIGHT(m, 4) EIGHT(m, 5) EIGHT(m, 6) EIGHT(m, 7)
#define DEFINE_FRONT(a, b) \
    static void front_##a##b(int number, siginfo_t *info, void *context) \
    { \
        on_signal(&dispositions[(a) * 8 + (b)], number, info, context); \
    }
#define NAME_FRONT(a, b) front_##a##b,
EACH_FRONT(DEFINE_FRONT)
static signal_handler *const fronts[MAX_DISPOSITIONS] = {EACH_FRONT(NAME_FRONT)};
// clang-format on

static const struct disposition *behind(uintptr_t handler)
{
    for (size_t i = 0; i < MAX_DISPOSITIONS; i++) {
        if ((uintptr_t)fronts[i] == handler)
            return &dispositions[i];
    }
    return NULL;
}

static signal_handler *front_for(signal_handler *handler, unsigned flags)
{
    for (size_t i = 0; i < MAX_DISPOSITIONS; i++) {
        const struct disposition *known = &dispositions[i];
        if (known->is_ready && known->handler == handler && known->flags == flags)
            return fronts[i];
    }
    unsigned i = disposition_count < MAX_DISPOSITIONS ? disposition_count++ : MAX_DISPOSITIONS;
    if (i >= MAX_DISPOSITIONS)
        return NULL;
    dispositions[i].handler = handler;
    dispositions[i].flags = flags;
    dispositions[i].is_ready = true;
    return fronts[i];
}

static void show_as_programs(struct sigaction *action)
{
    const struct disposition *disposition = behind((uintptr_t)action->sa_sigaction);
    if (!disposition)
        return;
    action->sa_sigaction = disposition->handler;
    action->sa_flags = (int)(((unsigned)action->sa_flags & ~REPLACED_FLAGS) | disposition->flags);
    if (!(disposition->flags & RESTORER_FLAG))
        action->sa_restorer = NULL;
}

/* An ignored signal has to stay ignored in the kernel, since exec passes that on. */
static bool put_in_front(int number, struct sigaction *action)
{
    unsigned flags = (unsigned)action->sa_flags;
    /* A handler keeps the stack that it asked for, unless the signal can mean an exhausted one. */
    unsigned stack_flag =
        number == SIGSEGV || action->sa_handler == SIG_DFL ? SA_ONSTACK : flags & SA_ONSTACK;
    signal_handler *front = action->sa_handler == SIG_IGN
                                ? NULL
                                : front_for(action->sa_sigaction, flags & REPLACED_FLAGS);
    if (front) {
        action->sa_sigaction = front;
        action->sa_flags = (int)((flags & ~REPLACED_FLAGS) | SA_SIGINFO | stack_flag);
    }
    return front;
}

static void adopt(int number)
{
    struct sigaction action, replaced;
    libc_sigaction(number, NULL, &action);
    bool is_in_front = behind((uintptr_t)action.sa_sigaction);
    for (signal_handler *expected = action.sa_sigaction; !is_in_front;) {
        bool is_put_back = expected != action.sa_sigaction;
        is_in_front = behind((uintptr_t)action.sa_sigaction) || put_in_front(number, &action);
        if (!is_in_front && !is_put_back)
            break;
        libc_sigaction(number, &action, &replaced);
        if (replaced.sa_sigaction == expected)
            break;
        /* Another thread set a handler meanwhile, and that one must win. */
        expected = action.sa_sigaction;
        action = replaced;
        is_in_front = false;
    }
    if ((number == SIGSEGV || number == SIGBUS) && !is_under_valgrind) {
        if (is_in_front)
            unguarded_signals &= ~(1U << number);
        else
            unguarded_signals |= 1U << number;
        if (os_touch_is_guarded != !unguarded_signals)
            os_touch_is_guarded = !unguarded_signals;
    }
}

void signals_adopt(void)
{
    if (!is_watching)
        is_watching = true;
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        adopt(watched[i]);
}

static void reset_to_default(int number)
{
    struct sigaction action;
    libc_sigaction(number, NULL, &action);
    show_as_programs(&action);
    action.sa_handler = SIG_DFL;
    put_in_front(number, &action);
    libc_sigaction(number, &action, NULL);
}

/* It arrives when the handler returns, so a core dump shows the faulting frame. */
static bool deliver_again(int number, siginfo_t *info)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    return syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) == 0;
}

static void die_by_default(int number, siginfo_t *info)
{
    libc_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (!deliver_again(number, info))
        raise(number);
}

/* The program's spare stack was sized for another handler, such as LLVM's or Rust's. */
static bool is_on_anothers_stack(const struct disposition *disposition, int number,
                                 const ucontext_t *context)
{
    if (number != SIGSEGV || (disposition->flags & SA_ONSTACK) || is_under_valgrind ||
        !signal_stack_is_programs(context))
        return false;
    /* If another handler chained to this one, that one chose the stack. */
    struct sigaction present;
    libc_sigaction(number, NULL, &present);
    return behind((uintptr_t)present.sa_sigaction) == disposition;
}

/* Without the shim's spare stack the kernel could not have started the handler. */
static bool lacks_a_stack(const struct disposition *disposition, const ucontext_t *context)
{
    const uintptr_t signal_frame_size = 2048;
    bool has_own_spare =
        (disposition->flags & SA_ONSTACK) && context->uc_stack.ss_size &&
        !signal_stack_holds(os_current_thread(), (uintptr_t)context->uc_stack.ss_sp);
    return !has_own_spare && !os_is_readable(interrupted_sp(context) - signal_frame_size);
}

static void on_signal(const struct disposition *disposition, int number, siginfo_t *info,
                      ucontext_t *context)
{
    bool is_default = !disposition->handler;
    /* A handler that chains to this one may pass only the number. */
    if (!os_is_readable((uintptr_t)info) || !os_is_readable((uintptr_t)context)) {
        if (!is_default)
            disposition->handler(number, info, context);
        return;
    }
    signal_stack_reinstate(context);
    if (interrupted_pc(context) == (uintptr_t)arch_touch_load && info->si_code > 0) {
        resume_at(context, (uintptr_t)arch_touch_failed);
        return;
    }
    if (number == SIGBUS && info->si_code > 0 && trace_file_recover((uintptr_t)info->si_addr))
        return;
    bool is_exhausted = fault_exhausted_stack(number, info, context);
    bool is_fatal = is_default || (is_exhausted && lacks_a_stack(disposition, context));
    if (!is_fatal && !is_exhausted && is_on_anothers_stack(disposition, number, context) &&
        deliver_again(number, info)) {
        signal_stack_withdraw(context);
        return;
    }
    bool is_recorded =
        fault_record(number, info, context, is_fatal ? 0 : (uintptr_t)disposition->handler);
    if (is_fatal) {
        die_by_default(number, info);
        return;
    }
    if (disposition->flags & SA_RESETHAND)
        reset_to_default(number);
    disposition->handler(number, info, context);
    if (is_recorded)
        fault_record_handled(context);
}

void signal_name(int number, char name[SIGNAL_NAME_SIZE])
{
    const char *abbreviation = sigabbrev_np(number);
    char digits[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\0'};
    stpcpy(stpcpy(name, "SIG"), abbreviation ? abbreviation : digits);
}

static void after_change(int number, uintptr_t old_handler, uintptr_t new_handler)
{
    for (size_t i = 0; i < COUNT_OF(watched) && is_watching; i++) {
        if (watched[i] == number)
            adopt(number);
    }
    if (is_watching && old_handler != new_handler && nesting_thread_in_driver((uintptr_t)&number) &&
        session_is_own()) {
        char name[SIGNAL_NAME_SIZE];
        signal_name(number, name);
        NOTE_WRITE(signal_handler, [FIELD_signal_handler_signal] = field_text(name),
                   [FIELD_signal_handler_old_handler] = field_number(old_handler),
                   [FIELD_signal_handler_new_handler] = field_number(new_handler));
    }
}

OS_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    struct sigaction unasked;
    uintptr_t new_handler = action ? (uintptr_t)action->sa_sigaction : 0;
    if (!old && action && is_watching)
        old = &unasked;
    int result = NEXT(sigaction)(number, action, old);
    if (result == 0 && old)
        show_as_programs(old);
    if (result == 0 && old && action)
        after_change(number, (uintptr_t)old->sa_sigaction, new_handler);
    return result;
}

static sighandler_t after_signal(int number, sighandler_t handler, sighandler_t old)
{
    const struct disposition *disposition = behind((uintptr_t)old);
    if (disposition)
        old = (sighandler_t)(api_entry)disposition->handler;
    if (old != SIG_ERR)
        after_change(number, (uintptr_t)old, (uintptr_t)handler);
    return old;
}

/* Named by label, since the headers leave some of these out and deprecate others. */
#define SIGNAL_HOOK(name)                                                                  \
    OS_EXPORT sighandler_t hook_##name(int number, sighandler_t handler) __asm__(#name);   \
    sighandler_t hook_##name(int number, sighandler_t handler)                             \
    {                                                                                      \
        return after_signal(number, handler, NEXT_AS(name, hook_##name)(number, handler)); \
    }

SIGNAL_HOOK(signal)
SIGNAL_HOOK(bsd_signal)
SIGNAL_HOOK(ssignal)
SIGNAL_HOOK(sigset)
SIGNAL_HOOK(sysv_signal)
/* What `signal` means in a program compiled as strict ISO C. */
SIGNAL_HOOK(__sysv_signal)
