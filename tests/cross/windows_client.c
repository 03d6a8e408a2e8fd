/* What only a Windows program does.
 * usage: windows_client newer | last-error | resume | filter | freed | load-again | busy-exit |
 *        no-call */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "cltrace/annotate.h"

enum { PAGE = 4096, FILTER_STATUS = 42, THREADS = 4 };

static char *page;
static volatile LONG busy_threads;

static int call_newer_function(void)
{
    printf("%d\n", clRetainDevice(NULL));
    return clFinish(NULL);
}

static int keep_last_error(void)
{
    SetLastError(ERROR_CRC);
    for (cl_uint i = 0; i < 100000; i++)
        clSetKernelArg(NULL, 0, sizeof i, &i);
    return GetLastError() != ERROR_CRC;
}

static LONG WINAPI commit_page(EXCEPTION_POINTERS *exception)
{
    VirtualAlloc(page, PAGE, MEM_COMMIT, PAGE_READWRITE);
    return EXCEPTION_CONTINUE_EXECUTION;
}

static int resume_after_fault(void)
{
    AddVectoredExceptionHandler(TRUE, commit_page);
    clFinish(NULL);
    page = VirtualAlloc(NULL, PAGE, MEM_RESERVE, PAGE_READWRITE);
    *page = 1;
    return clFinish(NULL);
}

static LONG WINAPI leave(EXCEPTION_POINTERS *exception)
{
    ExitProcess(FILTER_STATUS);
}

static int build_under_filter(void)
{
    SetUnhandledExceptionFilter(leave);
    return clBuildProgram(NULL, 0, NULL, NULL, NULL, NULL);
}

static int pass_freed_page(void)
{
    page = VirtualAlloc(NULL, PAGE, MEM_COMMIT, PAGE_READWRITE);
    clSetKernelArg(NULL, 0, 4, page);
    VirtualFree(page, PAGE, MEM_DECOMMIT);
    return clSetKernelArg(NULL, 0, 4, page);
}

/* By now the real OpenCL.dll is loaded too, under the same name. */
static int load_again(void)
{
    clFinish(NULL);
    clReleaseKernel(NULL);
    cltrace_region_begin("again");
    clReleaseProgram(NULL);
    FARPROC finish = GetProcAddress(LoadLibraryA("OpenCL.dll"), "clFinish");
    return ((__typeof__(&clFinish))(void (*)(void))finish)(NULL);
}

static DWORD WINAPI set_arguments(void *kernel)
{
    for (uint64_t i = 0; clSetKernelArg(kernel, 0, sizeof i, &i) == CL_SUCCESS; i++) {
        if (i == 1000)
            InterlockedIncrement(&busy_threads);
    }
    return 0;
}

static void WINAPI release_kernel(void *kernel)
{
    clReleaseKernel(kernel);
}

/* Like a DLL's destructors, the slot's runs after ExitProcess has killed the other threads. The
 * pause keeps those from being killed while they grow the trace, which Wine does not survive. */
static int exit_while_busy(void)
{
    cl_kernel kernel = clCreateKernel(NULL, "k", NULL);
    FlsSetValue(FlsAlloc(release_kernel), kernel);
    cltrace_pause();
    for (int i = 0; i < THREADS; i++)
        CreateThread(NULL, 0, set_arguments, kernel, 0, NULL);
    while (busy_threads < THREADS)
        Sleep(1);
    return 0;
}

static int make_no_call(void)
{
    return GetModuleHandleA("driver.dll") != NULL;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } modes[] = {{"newer", call_newer_function}, {"last-error", keep_last_error},
                 {"resume", resume_after_fault}, {"filter", build_under_filter},
                 {"freed", pass_freed_page},     {"load-again", load_again},
                 {"busy-exit", exit_while_busy}, {"no-call", make_no_call}};
    for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0)
            return modes[i].run();
    }
    return 2;
}
