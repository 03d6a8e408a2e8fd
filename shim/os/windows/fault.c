#include "shim/os/windows/fault.h"

#include "exception_context.h"
#include "shim/entry/nesting.h"
#include "shim/os/windows/modules.h"
#include "shim/record/clock.h"
#include "shim/record/file.h"
#include "shim/record/note.h"

/* Runtimes such as the JVM fault on purpose, without end. */
enum { FAULTS_OUTSIDE_CALLS = 4096, FAULTS_IN_CALLS = 65536 };

_Atomic bool os_touch_is_guarded;

static const struct fault_kind {
    DWORD exception;
    const char *signal, *code;
} kinds[] = {
#define WINDOWS_EXCEPTION(exception, signal, code) {exception, signal, code},
#include "cltrace/windows_exceptions.def"
#undef WINDOWS_EXCEPTION
};

static const struct fault_kind *kind_of(DWORD exception)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].exception == exception)
            return &kinds[i];
    }
    return NULL;
}

/* The exception that is both raised and unmasked in MXCSR. */
static const char *sse_trap_code(uint32_t mxcsr)
{
    enum { FLAG_TO_MASK = 7 };
    static const char *const codes[] = {"FPE_FLTINV", "FPE_FLTUND", "FPE_FLTDIV",
                                        "FPE_FLTOVF", "FPE_FLTUND", "FPE_FLTRES"};
    uint32_t trapping = mxcsr & ~(mxcsr >> FLAG_TO_MASK);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (trapping >> i & 1)
            return codes[i];
    }
    return "FPE_FLTUNK";
}

static bool is_committed(uintptr_t address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery((const void *)address, &region, sizeof region) &&
           region.State == MEM_COMMIT;
}

static uintptr_t faulting_address(const EXCEPTION_RECORD *record)
{
    enum { ACCESS_KIND, ACCESS_ADDRESS };
    bool is_access = strcmp(kind_of(record->ExceptionCode)->signal, "SIGSEGV") == 0 ||
                     record->ExceptionCode == EXCEPTION_IN_PAGE_ERROR;
    return is_access && record->NumberParameters > ACCESS_ADDRESS
               ? record->ExceptionInformation[ACCESS_ADDRESS]
               : (uintptr_t)record->ExceptionAddress;
}

static const char *code_name(const EXCEPTION_RECORD *record, const CONTEXT *context)
{
    const char *code = kind_of(record->ExceptionCode)->code;
    if (strcmp(code, "FPE_FLTUNK") == 0)
        return sse_trap_code((uint32_t)context_fp(context));
    if (record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION &&
        is_committed(faulting_address(record)))
        return "SEGV_ACCERR";
    return code;
}

static size_t unwind_from(CONTEXT *context, uint64_t *frames, size_t capacity)
{
    size_t depth = 0;
    do
        frames[depth++] = CONTEXT_PC(context);
    while (depth < capacity && context_step_out(context) && CONTEXT_PC(context));
    return depth;
}

size_t os_backtrace(uint64_t *frames, size_t capacity)
{
    void *addresses[TRACE_MAX_FRAMES];
    size_t depth = RtlCaptureStackBackTrace(0, TRACE_MAX_FRAMES, addresses, NULL), kept = 0;
    for (; kept < capacity && kept < depth; kept++)
        frames[kept] = (uintptr_t)addresses[kept];
    return kept;
}

/* `handler` stays 0: which handler will take it, if any, is known only afterwards. */
static void write_fault(void *argument)
{
    const EXCEPTION_RECORD *record = ((const EXCEPTION_POINTERS *)argument)->ExceptionRecord;
    const CONTEXT *context = ((const EXCEPTION_POINTERS *)argument)->ContextRecord;
    clock_calibrate(file_header);
    modules_refresh();
    CONTEXT unwound = *context;
    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = unwind_from(&unwound, frames, TRACE_MAX_FRAMES);
    NOTE_WRITE(fault, [FIELD_fault_signal] = field_text(kind_of(record->ExceptionCode)->signal),
               [FIELD_fault_code] = field_text(code_name(record, context)),
               [FIELD_fault_native_code] = field_number(record->ExceptionCode),
               [FIELD_fault_address] = field_number(faulting_address(record)),
               [FIELD_fault_pc] = field_number(CONTEXT_PC(context)),
               [FIELD_fault_sp] = field_number(CONTEXT_SP(context)),
               [FIELD_fault_fp] = field_number(context_fp(context)),
               [FIELD_fault_stack] = field_stack(frames, depth),
               [FIELD_fault_stack_exhausted] =
                   field_number(record->ExceptionCode == EXCEPTION_STACK_OVERFLOW));
}

static bool is_within_budget(bool in_call)
{
    static atomic_uint counts[2];
    unsigned budget = in_call ? FAULTS_IN_CALLS : FAULTS_OUTSIDE_CALLS;
    return counts[in_call] < budget && counts[in_call]++ < budget;
}

void os_thread_watch(struct thread *thread)
{
    if (!thread->os.fault_stack)
        thread->os.fault_stack = os_allocate(OS_ASIDE_STACK_SIZE);
}

static void record_fault(EXCEPTION_POINTERS *exception)
{
    struct thread *thread = os_current_thread();
    /* Unwinding a damaged stack can fault in its turn. */
    if (thread && thread->os.is_recording_fault)
        return;
    bool in_call = nesting_thread_in_driver(CONTEXT_SP(exception->ContextRecord));
    if (!is_within_budget(in_call) || !(thread = thread_in_trace()))
        return;
    os_thread_watch(thread);
    char *stack = thread->os.fault_stack;
    thread->os.is_recording_fault = true;
    os_run_aside(write_fault, exception, stack ? stack + OS_ASIDE_STACK_SIZE : NULL);
    thread->os.is_recording_fault = false;
    thread->os.recorded_exception = (uintptr_t)exception->ExceptionRecord;
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    if (CONTEXT_PC(exception->ContextRecord) == (uintptr_t)arch_touch_load) {
        CONTEXT_PC(exception->ContextRecord) = (uintptr_t)arch_touch_failed;
        return EXCEPTION_CONTINUE_EXECUTION;
    }
    if (kind_of(exception->ExceptionRecord->ExceptionCode))
        record_fault(exception);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* A handler has asked for the thread to go on. One that unwinds does not come here. */
static LONG WINAPI on_continue(EXCEPTION_POINTERS *exception)
{
    struct thread *thread = os_current_thread();
    if (thread && thread->os.recorded_exception == (uintptr_t)exception->ExceptionRecord) {
        thread->os.recorded_exception = 0;
        NOTE_WRITE(fault_handled, [FIELD_fault_handled_pc] =
                                      field_number(CONTEXT_PC(exception->ContextRecord)));
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

void faults_watch(void)
{
    const ULONG first = 1;
    AddVectoredContinueHandler(first, on_continue);
    os_touch_is_guarded = AddVectoredExceptionHandler(first, on_exception);
}
