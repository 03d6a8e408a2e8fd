/* One program in many variants, for diff. Each argument is a word that changes one thing.
 *
 * usage: variants [threads|pool|events] [WORD...] */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fenv.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 50, WORKERS = 600, JOBS = 12 };

static char **words;
static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue queue;

static bool has(const char *wanted)
{
    for (char **word = words; *word; word++)
        if (!strcmp(*word, wanted))
            return true;
    return false;
}

static void set_up(void)
{
    const char *source[] = {"kernel void k(global int *p, int n)\n{\n",
                            has("source") ? "    *p = n + 2;\n" : "    *p = n + 1;\n", "}\n"};
    const char *whole = "kernel void k(global int *p, int n)\n{\n    *p = n + 1;\n}\n";
    size_t length = strlen(whole);
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, has("habits") ? &(cl_int){0} : NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    program = has("habits") ? clCreateProgramWithSource(context, 1, &whole, &length, NULL)
                            : clCreateProgramWithSource(context, 3, source, NULL, NULL);
    const char *no_options = has("habits") ? "" : NULL;
    clBuildProgram(program, 1, &device, has("options") ? "-DFAST" : no_options, NULL, NULL);
}

static cl_mem make_buffer(void)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
}

static void run_loop(void)
{
    cl_mem extra = has("extra-buffer") ? make_buffer() : NULL;
    cl_mem buffers[] = {make_buffer(), make_buffer()};
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    size_t items = has("size") ? 2 : 1;
    for (cl_int i = 0; i < ROUNDS; i++) {
        if (i == 20 && has("rounding"))
            fesetround(FE_TOWARDZERO);
        if (i == 20 && has("flags"))
            feraiseexcept(FE_INEXACT | FE_INVALID);
        if (i == 20 && has("extra-call"))
            clSetKernelArg(kernel, 1, sizeof i, &(cl_int){-1});
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[(i + (i == 31 && has("other"))) % 2]);
        clSetKernelArg(kernel, 1, i == 40 && has("narrow") ? 2 : sizeof i, &i);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    clFinish(queue);
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    if (extra)
        clReleaseMemObject(extra);
}

static void *set_arguments(void *kernel)
{
    for (cl_int i = 0; i < 3; i++)
        clSetKernelArg(kernel, 1, sizeof i, &i);
    return NULL;
}

static void *set_arguments_and_flush(void *kernel)
{
    set_arguments(kernel);
    clFlush(queue);
    return NULL;
}

static void run_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, routine, argument) || pthread_join(thread, NULL))
        abort();
}

/* The threads differ only in which kernel they are given. */
static void run_threads(void)
{
    static cl_kernel kernels[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        kernels[i] = clCreateKernel(program, "k", NULL);
    for (int i = 0; i < WORKERS; i++)
        run_thread(i == 7 && has("extra-call") ? set_arguments_and_flush : set_arguments,
                   kernels[has("reversed") ? WORKERS - 1 - i : i]);
}

static void *take_jobs(void *count)
{
    static size_t job;
    for (int i = 0; i < *(int *)count; i++)
        clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, ++job, NULL, NULL));
    return NULL;
}

static void run_pool(void)
{
    int share = has("uneven") ? 2 : JOBS / 2;
    if (has("extra-call"))
        clFlush(queue);
    run_thread(take_jobs, &share);
    run_thread(take_jobs, &(int){JOBS - share});
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *done)
{
    cl_command_type type;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    sem_post(done);
}

static void *complete(void *gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void open_gate(cl_event gate, cl_event event)
{
    cl_int status = CL_QUEUED;
    run_thread(complete, gate);
    for (int polls = has("eager") ? 9 : 1; polls > 0 || status > CL_COMPLETE; polls--)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
}

/* With "late" the callbacks run on this thread, and otherwise on the driver's. */
static void run_events(void)
{
    cl_mem buffer = make_buffer();
    sem_t done;
    sem_init(&done, 0, 0);
    for (int i = 0; i < 5; i++) {
        cl_event gate = clCreateUserEvent(context, NULL), event;
        cl_ulong time;
        void *mapped =
            clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 64, 1, &gate, &event, NULL);
        if (has("late"))
            open_gate(gate, event);
        clSetEventCallback(event, CL_COMPLETE, on_complete, &done);
        if (!has("late"))
            open_gate(gate, event);
        sem_wait(&done);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
        clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    }
    clFinish(queue);
}

int main(int argc, char **argv)
{
    words = argv + 1;
    set_up();
    if (has("threads"))
        run_threads();
    else if (has("pool"))
        run_pool();
    else if (has("events"))
        run_events();
    else
        run_loop();
    return has("status") ? 3 : 0;
}
