/* Memory, clocks, and work done out of the program's way. */
#include <errno.h>
#include <windows.h>

#include "shim/arch/arch.h"
#include "shim/os/windows/wine.h"
#include "shim/thread.h"

enum { NS_PER_SECOND = 1000000000 };

struct os_errors os_save_errors(void)
{
    DWORD last_error = GetLastError();
    return (struct os_errors){errno, last_error};
}

void os_restore_errors(struct os_errors errors)
{
    errno = errors.number;
    SetLastError(errors.last_error);
}

void *os_allocate(size_t size)
{
    DWORD last_error = GetLastError();
    void *memory = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    SetLastError(last_error);
    return memory;
}

void os_free(void *memory, size_t size)
{
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}

/* VirtualQuery scans to the end of the region, so asking about each page of a large buffer would
 * take quadratic time. */
bool os_is_readable(uintptr_t address)
{
    struct thread *thread = os_current_thread();
    if (thread && os_touch_is_guarded && address - thread->os.region_start < thread->os.region_size)
        return arch_touch(address);

    const DWORD unreadable = PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE;
    MEMORY_BASIC_INFORMATION region;
    DWORD last_error = GetLastError();
    bool is_committed =
        VirtualQuery((const void *)address, &region, sizeof region) && region.State == MEM_COMMIT;
    SetLastError(last_error);
    /* Wine does not know of the host's memory, which has the driver's objects and mappings. */
    if (!is_committed)
        return is_under_wine && os_touch_is_guarded && arch_touch(address);
    bool readable = !(region.Protect & unreadable);
    if (thread && readable) {
        thread->os.region_start = (uintptr_t)region.BaseAddress;
        thread->os.region_size = region.RegionSize;
    }
    return readable;
}

/* The system checks stack probes and exception frames against the thread's stated limits. */
static void call_on_stack(void (*work)(void *), void *argument, char *stack_top)
{
    NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
    void *base = thread->StackBase, *limit = thread->StackLimit;
    thread->StackBase = stack_top;
    thread->StackLimit = stack_top - OS_ASIDE_STACK_SIZE;
    arch_call_on_stack(work, argument, stack_top);
    thread->StackBase = base;
    thread->StackLimit = limit;
}

static bool stack_is_short(void)
{
    const uintptr_t with_guard_pages = 2 * OS_ASIDE_STACK_SIZE;
    MEMORY_BASIC_INFORMATION stack;
    VirtualQuery(&stack, &stack, sizeof stack);
    return (uintptr_t)&stack - (uintptr_t)stack.AllocationBase < with_guard_pages;
}

/* Windows has no supported way to change stacks, so the thread keeps its own while that will do.
 * The system's code is free to use floating point, and must not trap here. */
void os_run_aside(void (*work)(void *), void *argument, void *stack_top)
{
    struct os_errors errors = os_save_errors();
    struct arch_fp_environment environment;
    arch_fp_save_and_mask(&environment);
    if (stack_top && stack_is_short())
        call_on_stack(work, argument, stack_top);
    else
        work(argument);
    arch_fp_restore(&environment);
    os_restore_errors(errors);
}

void os_yield(void)
{
    SwitchToThread();
}

void os_nap(void)
{
    Sleep(1);
}

uint64_t os_monotonic_ns(void)
{
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * NS_PER_SECOND + ticks % rate * NS_PER_SECOND / rate;
}

uint64_t os_unix_ns(void)
{
    const uint64_t ns_per_unit = 100, units_before_1970 = UINT64_C(116444736000000000);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    uint64_t units = (uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (units - units_before_1970) * ns_per_unit;
}
