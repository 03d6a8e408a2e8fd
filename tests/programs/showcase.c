/* Makes calls whose reports are known, on the first platform.
 *
 *   showcase          a failure, text that is unsafe for a terminal, a callback, a second thread
 *   showcase CALLS    one thread waits in clWaitForEvents while another makes that many calls
 *   showcase stdin    the same, until standard input ends */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;

static void *ask_units(void *unused)
{
    cl_uint units;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    return NULL;
}

static void CL_CALLBACK on_destruction(cl_mem buffer, void *unused)
{
    ask_units(NULL);
}

static void show_variety(void)
{
    clCreateBuffer(context, CL_MEM_READ_ONLY, 0, NULL, NULL);
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, 64, NULL, NULL);
    clSetMemObjectDestructorCallback(buffer, on_destruction, NULL);
    clReleaseMemObject(buffer);

    char source[400];
    const char *text = source;
    snprintf(source, sizeof source, "\033[2J\xc2\x9b\xff%300s", "the end");
    clCreateProgramWithSource(context, 1, &text, NULL, NULL);

    pthread_t thread;
    pthread_create(&thread, NULL, ask_units, NULL);
    pthread_join(thread, NULL);
    fesetround(FE_TOWARDZERO);
}

static void *wait_for(void *event)
{
    clWaitForEvents(1, event);
    return NULL;
}

static void call_past_a_waiting_thread(const char *until)
{
    cl_event event = clCreateUserEvent(context, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_event marker;
    clEnqueueMarkerWithWaitList(queue, 1, &event, &marker);
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for, &marker);
    usleep(100000);
    for (long calls = strtol(until, NULL, 10); calls > 0; calls--)
        ask_units(NULL);
    if (strcmp(until, "stdin") == 0)
        getchar();
    clSetUserEventStatus(event, CL_COMPLETE);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    if (argc > 1)
        call_past_a_waiting_thread(argv[1]);
    else
        show_variety();
    return clReleaseContext(context);
}
