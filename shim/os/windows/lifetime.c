/* What the system tells the DLL of threads and the process, and the state tied to each thread.
 * DllMain runs under the loader lock, so it loads nothing and waits for nothing. */
#include <windows.h>

#include "shim/entry/nesting.h"
#include "shim/os/windows/fault.h"
#include "shim/os/windows/modules.h"
#include "shim/record/note.h"
#include "shim/session.h"
#include "shim/settings.h"

/* Not _Thread_local, which this compiler emulates with malloc. */
static DWORD thread_slot = TLS_OUT_OF_INDEXES;

struct thread *os_current_thread(void)
{
    /* TlsGetValue clears it. */
    DWORD last_error = GetLastError();
    struct thread *thread = TlsGetValue(thread_slot);
    SetLastError(last_error);
    return thread;
}

void os_thread_adopt(struct thread *thread)
{
    DWORD last_error = GetLastError();
    TlsSetValue(thread_slot, thread);
    SetLastError(last_error);
}

uint32_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

bool os_exit_has_killed_other_threads(void)
{
    return RtlDllShutdownInProgress();
}

/* Exception handlers run on the thread's own stack. */
uintptr_t os_stack_position(const struct thread *thread, uintptr_t here)
{
    (void)thread;
    return here;
}

void os_watch_forks(void)
{
}

void os_watch_start(void)
{
    struct os_errors errors = os_save_errors();
    /* The handlers below would outlive a FreeLibrary, and loading again would start a new trace. */
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const wchar_t *)&thread_slot, &self);
    modules_watch();
    if (settings.signals)
        faults_watch();
    os_restore_errors(errors);
}

void os_watch_refresh(void)
{
    modules_refresh();
}

/* No load_start note is written here, so there is none to end. */
void os_load_ended(struct thread *thread)
{
    (void)thread;
}

static void end_thread(void)
{
    struct thread *thread = os_current_thread();
    if (!thread)
        return;
    thread_ended(thread);
    os_thread_adopt(NULL);
    thread->os.region_size = 0;
    thread_release(thread);
}

/* It comes on the thread that called ExitProcess, which is all that is left. */
static void note_exit(void)
{
    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = 0;
    if (nesting_thread_in_driver((uintptr_t)frames)) {
        modules_refresh();
        depth = os_backtrace(frames, TRACE_MAX_FRAMES);
    }
    NOTE_WRITE(exit, [FIELD_exit_function] = field_text("ExitProcess"),
               [FIELD_exit_stack] = field_stack(frames, depth),
               [FIELD_exit_status_unknown] = field_number(true));
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *process_is_ending)
{
    (void)module;
    if (reason == DLL_PROCESS_ATTACH)
        thread_slot = TlsAlloc();
    else if (reason == DLL_THREAD_DETACH)
        end_thread();
    else if (reason == DLL_PROCESS_DETACH && process_is_ending)
        note_exit();
    else if (reason == DLL_PROCESS_DETACH)
        TlsFree(thread_slot);
    return thread_slot != TLS_OUT_OF_INDEXES;
}
