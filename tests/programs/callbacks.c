/* Has a real driver call it back: after a build, when a command ends, to free SVM and to destroy a
 * buffer. The first two call OpenCL from inside, and the second rounds upwards while it does. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <fenv.h>
#include <semaphore.h>
#include <stdio.h>

static sem_t called;

static void report(const char *user_data)
{
    puts(user_data);
    sem_post(&called);
}

static void CL_CALLBACK on_build(cl_program program, void *user_data)
{
    cl_uint devices = 0;
    clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL);
    report(user_data);
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *user_data)
{
    fesetround(FE_UPWARD);
    clRetainEvent(event);
    fesetround(FE_TONEAREST);
    report(user_data);
}

static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                                    void *user_data)
{
    report(user_data);
}

static void CL_CALLBACK on_destroy(cl_mem buffer, void *user_data)
{
    report(user_data);
}

/* The command waits for a user event, so it can only end on one of the driver's threads. */
static void await_command(cl_context context, cl_command_queue queue)
{
    cl_event done = NULL, gate = clCreateUserEvent(context, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 64, 1, &gate, &done);
    clSetEventCallback(done, CL_COMPLETE, on_complete, "complete");
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    sem_wait(&called);
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    const char *source = "kernel void k() {}";
    sem_init(&called, 0, 0);
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, on_build, "built");
    sem_wait(&called);

    await_command(context, queue);

    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
    if (clEnqueueSVMFree(queue, 1, &shared, on_svm_free, "freed", 0, NULL, NULL) || clFinish(queue))
        return 1;
    sem_wait(&called);

    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    clSetMemObjectDestructorCallback(buffer, on_destroy, "destroyed");
    clReleaseMemObject(buffer);
    sem_wait(&called);
    return 0;
}
