/* pairedlaunch plain|profile PAIRS: what a preloaded recorder adds to callstorm's launch loop.
 *
 * A GPU's launch time differs between processes by more than a recorder adds. So this one process
 * takes turns: a batch of launches through the API, then one through the driver's own dispatch
 * table, which no recorder sees. With `profile` the unseen batch reads its events' four times, to
 * stand beside a recorder that times the other. Prints each side's mean ns a launch. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ITEMS = 16, BATCH = 100, WARM_UP_PAIRS = 20 };

struct side {
    const cl_icd_dispatch *api;
    cl_command_queue queue;
    int profiles;
    cl_uint launches;
};

static const char *source =
    "kernel void k(global uint *p, uint a, uint b) { p[get_global_id(0)] = a + b; }";
static const cl_icd_dispatch exported = {.clSetKernelArg = clSetKernelArg,
                                         .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel,
                                         .clFinish = clFinish};
static cl_kernel kernel;
static cl_mem buffer;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "pairedlaunch: %s failed: %d\n", what, status);
        exit(1);
    }
}
#define CHECK(call) check((call), #call)

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double launch_batch(struct side *side)
{
    const cl_icd_dispatch *api = side->api;
    const size_t items = ITEMS;
    cl_event events[BATCH];
    double start = now_ns();
    for (int i = 0; i < BATCH; i++) {
        cl_uint a = ++side->launches, b = a * 3;
        CHECK(api->clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        CHECK(api->clSetKernelArg(kernel, 1, sizeof a, &a));
        CHECK(api->clSetKernelArg(kernel, 2, sizeof b, &b));
        CHECK(api->clEnqueueNDRangeKernel(side->queue, kernel, 1, NULL, &items, &items, 0, NULL,
                                          side->profiles ? &events[i] : NULL));
    }
    CHECK(api->clFinish(side->queue));
    for (int i = 0; i < BATCH && side->profiles; i++) {
        cl_ulong time;
        for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++)
            CHECK(api->clGetEventProfilingInfo(events[i], name, sizeof time, &time, NULL));
        CHECK(api->clReleaseEvent(events[i]));
    }
    return (now_ns() - start) / BATCH;
}

/* Both sides use one queue, since a driver's queues differ in speed too. */
static cl_command_queue set_up(int profiles)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS * sizeof(cl_uint), NULL, &status);
    check(status, "clCreateBuffer");
    cl_command_queue queue =
        clCreateCommandQueue(context, device, profiles ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "clCreateCommandQueue");
    return queue;
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? atol(argv[2]) : 0;
    int profiles = count > 0 && !strcmp(argv[1], "profile");
    if (count < 1 || (!profiles && strcmp(argv[1], "plain") != 0)) {
        fputs("usage: pairedlaunch plain|profile PAIRS\n", stderr);
        return 2;
    }
    cl_command_queue queue = set_up(profiles);
    struct side seen = {.api = &exported, .queue = queue};
    struct side unseen = {*(const cl_icd_dispatch **)queue, queue, profiles, 0};
    double seen_ns = 0, unseen_ns = 0;
    for (long i = -WARM_UP_PAIRS; i < count; i++) {
        if (i == 0)
            seen_ns = unseen_ns = 0;
        seen_ns += launch_batch(&seen) / (double)count;
        unseen_ns += launch_batch(&unseen) / (double)count;
    }
    printf("seen_ns=%.1f unseen_ns=%.1f\n", seen_ns, unseen_ns);
    return 0;
}
