/* A whole OpenCL 1.1 in one library, with what twin.c and client.c call. It fails as $MOCK_FAULT
 * says:
 *   divide, invalid   raise that floating-point exception in clGetPlatformIDs
 *   crash, null-call, overflow, exit, kill, hang   never return from clBuildProgram
 */
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define KILL_SELF() TerminateProcess(GetCurrentProcess(), 9)
#else
#define KILL_SELF() raise(SIGKILL)
#endif

static char platform, device, context, queue, program, kernel, buffer;

static bool fails_by(const char *name)
{
    const char *wanted = getenv("MOCK_FAULT");
    return wanted && strcmp(wanted, name) == 0;
}

static void *created(void *object, cl_int *status)
{
    if (status)
        *status = CL_SUCCESS;
    return object;
}

static cl_int answer(const void *bytes, size_t size, size_t room, void *value, size_t *size_out)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int list_one(void *object, void *list, cl_uint *count)
{
    if (count)
        *count = 1;
    return answer(&object, sizeof object, sizeof object, list, NULL);
}

/* In SSE even where the compiler would take the x87. */
#ifdef __i386__
__attribute__((target("sse,fpmath=sse")))
#endif
static void
divide_by_zero(bool zero_too)
{
    static volatile float zero, one = 1;
    one = (zero_too ? zero : one) / zero;
}

cl_int CL_API_CALL clGetPlatformIDs(cl_uint room, cl_platform_id *list, cl_uint *count)
{
    if (fails_by("divide") || fails_by("invalid"))
        divide_by_zero(fails_by("invalid"));
    return list_one(&platform, list, count);
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t room,
                                     void *value, size_t *size)
{
    const char *text = name == CL_PLATFORM_VERSION ? "OpenCL 1.1 Mock" : "Mock";
    return answer(text, strlen(text) + 1, room, value, size);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room,
                                  cl_device_id *list, cl_uint *count)
{
    return list_one(&device, list, count);
}

cl_context CL_API_CALL clCreateContext(const cl_context_properties *properties, cl_uint count,
                                       const cl_device_id *devices,
                                       void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                                 void *),
                                       void *user_data, cl_int *status)
{
    if (notify)
        notify("hello", NULL, 0, user_data);
    return created(&context, status);
}

cl_command_queue CL_API_CALL clCreateCommandQueue(cl_context owner, cl_device_id id,
                                                  cl_command_queue_properties properties,
                                                  cl_int *status)
{
    return created(&queue, status);
}

cl_program CL_API_CALL clCreateProgramWithSource(cl_context owner, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    return created(&program, status);
}

// NOLINTNEXTLINE(misc-no-recursion)
static size_t recurse(size_t depth)
{
    volatile size_t frame[64] = {1};
    return depth == SIZE_MAX ? 0 : recurse(depth + 1) + frame[0];
}

cl_int CL_API_CALL clBuildProgram(cl_program id, cl_uint count, const cl_device_id *devices,
                                  const char *options,
                                  void(CL_CALLBACK *notify)(cl_program, void *), void *user_data)
{
    static void (*volatile nowhere)(void);
    static int *volatile unmapped = (int *)16;
    if (fails_by("crash"))
        *unmapped = 1;
    if (fails_by("null-call"))
        nowhere();
    if (fails_by("overflow"))
        recurse(0);
    if (fails_by("exit"))
        exit(3);
    if (fails_by("kill"))
        KILL_SELF();
    while (fails_by("hang") && write(STDERR_FILENO, "stuck\n", 6) > 0)
        sleep(60);
    return CL_SUCCESS;
}

cl_kernel CL_API_CALL clCreateKernel(cl_program owner, const char *name, cl_int *status)
{
    return created(&kernel, status);
}

/* Flags in the high half show whether all 64 bits arrived. */
cl_mem CL_API_CALL clCreateBuffer(cl_context owner, cl_mem_flags flags, size_t size, void *host,
                                  cl_int *status)
{
    if (flags >> 32 == 0)
        return created(&buffer, status);
    *status = CL_INVALID_VALUE;
    return NULL;
}

cl_int CL_API_CALL clSetKernelArg(cl_kernel id, cl_uint index, size_t size, const void *value)
{
    return CL_SUCCESS;
}

cl_int CL_API_CALL clEnqueueNDRangeKernel(cl_command_queue owner, cl_kernel id, cl_uint dimensions,
                                          const size_t *offset, const size_t *global,
                                          const size_t *local, cl_uint count, const cl_event *waits,
                                          cl_event *event)
{
    return CL_SUCCESS;
}

cl_int CL_API_CALL clEnqueueReadBuffer(cl_command_queue owner, cl_mem id, cl_bool blocking,
                                       size_t offset, size_t size, void *to, cl_uint count,
                                       const cl_event *waits, cl_event *event)
{
    return CL_SUCCESS;
}

/* The first thing that a loader, or `doctor`, asks of a driver. */
void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    if (fails_by("crash"))
        clBuildProgram(NULL, 0, NULL, NULL, NULL, NULL);
    return NULL;
}

#define SUCCEEDS(name, type)         \
    cl_int CL_API_CALL name(type id) \
    {                                \
        return CL_SUCCESS;           \
    }

SUCCEEDS(clFinish, cl_command_queue)
SUCCEEDS(clReleaseMemObject, cl_mem)
SUCCEEDS(clReleaseKernel, cl_kernel)
SUCCEEDS(clReleaseProgram, cl_program)
SUCCEEDS(clReleaseCommandQueue, cl_command_queue)
SUCCEEDS(clReleaseContext, cl_context)
