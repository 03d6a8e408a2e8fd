/* What only a Windows program does.
 * usage: windows_client newer | last-error | resume | filter | freed | load-again | no-call */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "cltrace/annotate.h"

enum { PAGE = 4096, FILTER_STATUS = 42 };

static char *page;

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

static int make_no_call(void)
{
    return GetModuleHandleA("driver.dll") != NULL;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    return strcmp(mode, "newer") == 0        ? call_newer_function()
           : strcmp(mode, "last-error") == 0 ? keep_last_error()
           : strcmp(mode, "resume") == 0     ? resume_after_fault()
           : strcmp(mode, "filter") == 0     ? build_under_filter()
           : strcmp(mode, "freed") == 0      ? pass_freed_page()
           : strcmp(mode, "load-again") == 0 ? load_again()
                                             : make_no_call();
}
