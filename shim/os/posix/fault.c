#include "shim/os/posix/fault.h"

#include "shim/entry/nesting.h"
#include "shim/os/posix/backtrace.h"
#include "shim/os/posix/failed_lookups.h"
#include "shim/os/posix/modules.h"
#include "shim/os/posix/signal_stack.h"
#include "shim/os/posix/signals.h"
#include "shim/record/clock.h"
#include "shim/record/file.h"
#include "shim/record/note.h"
#include "shim/session.h"
#include "signal_context.h"

/* Runtimes such as the JVM fault on purpose, without end. A fatal fault is always recorded. */
enum { HANDLED_FAULTS_IN_PROGRAM = 64, HANDLED_FAULTS_IN_DRIVER = 4096 };

struct fault {
    int number;
    const siginfo_t *info;
    const ucontext_t *context;
    uintptr_t handler;
};

static const char *code_name(int number, int code)
{
#define CODE(signal, code)  \
    {                       \
        signal, code, #code \
    }
    static const struct {
        int number, code;
        const char *name;
    } codes[] = {
        CODE(0, SI_USER),           CODE(0, SI_KERNEL),         CODE(0, SI_QUEUE),
        CODE(0, SI_TKILL),          CODE(SIGFPE, FPE_INTDIV),   CODE(SIGFPE, FPE_INTOVF),
        CODE(SIGFPE, FPE_FLTDIV),   CODE(SIGFPE, FPE_FLTOVF),   CODE(SIGFPE, FPE_FLTUND),
        CODE(SIGFPE, FPE_FLTRES),   CODE(SIGFPE, FPE_FLTINV),   CODE(SIGFPE, FPE_FLTSUB),
        CODE(SIGFPE, FPE_FLTUNK),   CODE(SIGSEGV, SEGV_MAPERR), CODE(SIGSEGV, SEGV_ACCERR),
        CODE(SIGSEGV, SEGV_PKUERR), CODE(SIGBUS, BUS_ADRALN),   CODE(SIGBUS, BUS_ADRERR),
        CODE(SIGBUS, BUS_OBJERR),   CODE(SIGILL, ILL_ILLOPC),   CODE(SIGILL, ILL_ILLOPN),
        CODE(SIGILL, ILL_ILLADR),   CODE(SIGILL, ILL_ILLTRP),   CODE(SIGILL, ILL_PRVOPC),
        CODE(SIGILL, ILL_PRVREG),   CODE(SIGTRAP, TRAP_BRKPT),  CODE(SIGTRAP, TRAP_TRACE),
    };
#undef CODE
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if ((codes[i].number == 0 || codes[i].number == number) && codes[i].code == code)
            return codes[i].name;
    }
    return NULL;
}

bool fault_exhausted_stack(int number, const siginfo_t *info, const ucontext_t *context)
{
    const uintptr_t reach = (uintptr_t)64 * 1024;
    uintptr_t address = (uintptr_t)info->si_addr;
    if (number != SIGSEGV || info->si_code <= 0 ||
        address - (interrupted_sp(context) - reach) >= 2 * reach)
        return false;
    /* A large frame can step over the guard page. It then touches the guard from below, or lands
     * in a mapping that is only readable. */
    if (info->si_code == SEGV_ACCERR)
        return address != interrupted_pc(context);
    return !os_is_readable(address) &&
           (address < interrupted_sp(context) || !os_is_readable(interrupted_sp(context)));
}

/* A frame that steps over the guard into writable memory crashes later, and at any address. */
static bool has_passed_guard(const struct thread *thread, uintptr_t sp)
{
    const uintptr_t page = 4096, reach = (uintptr_t)256 * 1024;
    uintptr_t call = thread && thread->depth ? (uintptr_t)thread->open_calls[thread->depth - 1] : 0;
    for (; call - sp < reach; sp += page) {
        if (!os_is_readable(sp))
            return true;
    }
    return false;
}

static void write_fault(void *argument)
{
    const struct fault *fault = argument;
    const siginfo_t *info = fault->info;
    const ucontext_t *context = fault->context;
    bool is_sent = info->si_code <= 0;
    /* Before unwinding, which maps memory and may fill the hole that the stack ran into. */
    bool is_exhausted = fault_exhausted_stack(fault->number, info, context) ||
                        has_passed_guard(os_current_thread(), interrupted_sp(context));
    char name[SIGNAL_NAME_SIZE];
    signal_name(fault->number, name);
    clock_calibrate(file_header);
    modules_refresh();
    if (!interrupted_pc(context))
        failed_lookups_write();
    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = unwind_from(context, frames, TRACE_MAX_FRAMES);
    NOTE_WRITE(fault, [FIELD_fault_signal] = field_text(name),
               [FIELD_fault_code] = field_text(code_name(fault->number, info->si_code)),
               [FIELD_fault_native_code] = field_number((uint32_t)info->si_code),
               [FIELD_fault_address] = field_number(is_sent ? 0 : (uintptr_t)info->si_addr),
               [FIELD_fault_pc] = field_number(interrupted_pc(context)),
               [FIELD_fault_sp] = field_number(interrupted_sp(context)),
               [FIELD_fault_fp] = field_number(interrupted_fp(context)),
               [FIELD_fault_stack] = field_stack(frames, depth),
               [FIELD_fault_handler] = field_number(fault->handler),
               [FIELD_fault_sent] = field_number(is_sent),
               [FIELD_fault_stack_exhausted] = field_number(is_exhausted));
}

static bool is_within_budget(bool in_driver)
{
    static atomic_uint counts[2];
    unsigned budget = in_driver ? HANDLED_FAULTS_IN_DRIVER : HANDLED_FAULTS_IN_PROGRAM;
    return counts[in_driver] < budget && counts[in_driver]++ < budget;
}

bool fault_record(int number, const siginfo_t *info, const ucontext_t *context, uintptr_t handler)
{
    struct thread *thread;
    bool in_driver = nesting_thread_in_driver(interrupted_sp(context));
    if ((handler && !is_within_budget(in_driver)) || !session_is_own() ||
        !(thread = thread_in_trace()))
        return false;
    struct fault fault = {number, info, context, handler};
    os_run_aside(write_fault, &fault, signal_stack_for_work(thread, (uintptr_t)&fault));
    return true;
}

void fault_record_handled(const ucontext_t *context)
{
    NOTE_WRITE(fault_handled, [FIELD_fault_handled_pc] = field_number(interrupted_pc(context)));
}
