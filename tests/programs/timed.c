/* timed MODE: work for --device-timing, on the first platform's devices. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cltrace/annotate.h"
#include "modes.h"

#define OK(call) require((call) == CL_SUCCESS, #call)

enum { SIZE = 1 << 20, OUT_OF_ORDER = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

static const char *source = "kernel void quick(global uint *p) { p[0] = 1; }"
                            "kernel void slow(global uint *p) {"
                            "    for (uint i = 0; i < 20000; i++) p[1] = p[p[1] & 7] * 3 + i; }";
static cl_device_id devices[2];
static cl_uint device_count;
static cl_context context;
static cl_program program;
static cl_kernel quick, slow;
static cl_mem buffer;
static char host[SIZE];

static void open_context(void)
{
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &device_count));
    device_count = device_count < 2 ? device_count : 2;
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    REQUIRE(buffer != NULL);
}

static void set_up(void)
{
    open_context();
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    quick = clCreateKernel(program, "quick", NULL);
    slow = clCreateKernel(program, "slow", NULL);
    OK(clSetKernelArg(quick, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(slow, 0, sizeof buffer, &buffer));
}

static cl_command_queue queue_with(cl_command_queue_properties properties)
{
    return clCreateCommandQueue(context, devices[0], properties, NULL);
}

static cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_event after)
{
    const size_t global[] = {4, 2}, local[] = {2, 1};
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, after != NULL,
                              after ? &after : NULL, &event));
    return event;
}

static void launch_often(cl_command_queue queue, cl_kernel kernel, long times)
{
    for (long i = 0; i < times; i++)
        OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
}

static void show_list(cl_command_queue queue, size_t room)
{
    cl_queue_properties list[8] = {0};
    size_t size = 99;
    cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, room, list, &size);
    printf("  list in %zu bytes: status %d", room, status);
    for (size_t i = 0; !status && i < size / sizeof *list; i++)
        printf(" %#" PRIx64, (uint64_t)list[i]);
    printf("\n");
}

static void show_profiling(cl_event event)
{
    cl_ulong time = 0;
    cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    printf("  profiling: status %d, %s\n", status, time ? "a time" : "no time");
}

static cl_uint references_to(cl_event event)
{
    cl_uint count = 0;
    OK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void show_queue(const char *title, cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    printf("%s:%s\n", title, queue ? "" : " refused");
    if (!queue)
        return;
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    printf("  properties: %#" PRIx64 "\n", (uint64_t)properties);
    for (size_t room = 8; room <= 64; room *= 8)
        show_list(queue, room);
    cl_event gate = clCreateUserEvent(context, NULL), event;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, host, 1, &gate, &event));
    printf("  references while pending: %u\n", references_to(event));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &event));
    show_profiling(event);
    show_profiling(gate);
    printf("  marker without an event: %d\n", clEnqueueMarker(queue, NULL));
    OK(clFinish(queue));
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(event));
    OK(clReleaseCommandQueue(queue));
}

static void show_listed(const char *title, const cl_queue_properties *list)
{
    show_queue(title, clCreateCommandQueueWithProperties(context, devices[0], list, NULL));
}

/* Prints all that device timing could change. */
static void look(char **arguments)
{
    open_context();
    if (arguments[0] && strcmp(arguments[0], "paused") == 0)
        cltrace_pause();
    show_queue("plain", queue_with(0));
    show_queue("profiled", queue_with(CL_QUEUE_PROFILING_ENABLE));
    show_queue("out of order", queue_with(OUT_OF_ORDER));
    show_queue("invalid", queue_with(1 << 20));
    show_listed("no list", NULL);
    show_listed("empty list", (const cl_queue_properties[]){0});
    show_listed("list of no bits", (const cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0});
    show_listed("listed out of order",
                (const cl_queue_properties[]){CL_QUEUE_PROPERTIES, OUT_OF_ORDER, 0});
    show_listed("listed profiled",
                (const cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});
}

static void switch_profiling(char **arguments)
{
    open_context();
    cl_command_queue queue = queue_with(0);
    for (int step = 0; step < 4; step++) {
        cl_command_queue_properties old = 99, now = 99;
        cl_event event;
        OK(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, step == 1, &old));
        OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof now, &now, NULL));
        printf("from %d to %d\n", (int)old, (int)now);
        OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, host, 0, NULL, &event));
        show_profiling(event);
    }
}

/* Prints the kernels' times, by its own profiling, as a JSON array. */
static void profile(char **arguments)
{
    set_up();
    cl_command_queue queue = queue_with(CL_QUEUE_PROFILING_ENABLE);
    for (int i = 0; i < 201; i++) {
        cl_ulong start, end;
        cl_event event = launch(queue, slow, NULL);
        OK(clWaitForEvents(1, &event));
        OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        OK(clReleaseEvent(event));
        printf("%c%" PRIu64, i ? ',' : '[', (uint64_t)(end - start));
    }
    printf("]\n");
}

static void show_times(cl_event event)
{
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
        cl_ulong time;
        OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
        printf("%" PRIu64 "%c", (uint64_t)time, name == CL_PROFILING_COMMAND_END ? '\n' : ' ');
    }
}

/* Many launches to one wait, on one queue and then on two in turns. Prints each one's times. */
static void batches(char **arguments)
{
    enum { ALONE = 300, ALL = 360 };
    cl_event events[ALL];
    set_up();
    cl_command_queue queues[] = {queue_with(CL_QUEUE_PROFILING_ENABLE),
                                 queue_with(CL_QUEUE_PROFILING_ENABLE)};
    for (int i = 0; i < ALL; i++)
        events[i] = launch(queues[i < ALONE ? 0 : i % 2], quick, NULL);
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
    for (int i = 0; i < ALL; i++)
        show_times(events[i]);
}

static void writes(char **arguments)
{
    open_context();
    cl_command_queue queue = queue_with(0);
    for (int left = 9; left >= 0; left--)
        OK(clEnqueueWriteBuffer(queue, buffer, left == 0, 0, 4, host, 0, NULL, NULL));
}

/* Launches from one call site, refused and not, with an event and without. */
static void refused(char **arguments)
{
    const size_t items = 1;
    set_up();
    cl_command_queue queue = queue_with(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    for (cl_uint i = 0; i < 8; i++) {
        cl_event event = gate;
        cl_int status = clEnqueueNDRangeKernel(queue, quick, i % 2, NULL, &items, NULL, 1, &gate,
                                               i & 2 ? &event : NULL);
        printf("status %d, own event %d, %u references\n", status, event != gate,
               references_to(event));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
}

/* At its peak it holds 1 MiB each in two buffers, 8 KiB in an image and 4 KiB of SVM. */
static void transfer(char **arguments)
{
    const size_t origin[3] = {0}, pixels[] = {32, 16, 1}, box[] = {100, 10, 1};
    open_context();
    cl_command_queue queue = queue_with(0);
    cl_mem other = clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 3000, 0, NULL, NULL));
    OK(clEnqueueFillBuffer(queue, other, host, 4, 0, 400, 0, NULL, NULL));
    OK(clEnqueueReadBufferRect(queue, other, CL_TRUE, origin, origin, box, 0, 0, 0, 0, host, 0,
                               NULL, NULL));
    void *mapped =
        clEnqueueMapBuffer(queue, other, CL_TRUE, CL_MAP_READ, 0, 500, 0, NULL, NULL, NULL);
    OK(clEnqueueUnmapMemObject(queue, other, mapped, 0, NULL, NULL));
    cl_mem part = clCreateSubBuffer(other, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 1024}, NULL);
    OK(clReleaseMemObject(other));
    cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                 &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D,
                                                  .image_width = 32,
                                                  .image_height = 16},
                                 NULL, NULL);
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, pixels, 0, 0, host, 0, NULL, NULL));
    char *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0);
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 128, host, 64, 0, NULL, NULL));
    clSVMFree(context, shared);
    OK(clReleaseMemObject(part));
    REQUIRE(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL) != NULL);
}

static void unnamed(char **arguments)
{
    cl_kernel kernels[2];
    set_up();
    cl_command_queue queue = queue_with(0);
    OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
    for (int i = 0; i < 2; i++) {
        OK(clSetKernelArg(kernels[i], 0, sizeof buffer, &buffer));
        launch(queue, kernels[i], NULL);
    }
    launch(queue, clCloneKernel(quick, NULL), NULL);
    OK(clFinish(queue));
}

static void *launch_and_wait(void *queue)
{
    for (int round = 0; round < 20; round++) {
        launch_often(queue, quick, 25);
        OK(clFinish(queue));
    }
    return NULL;
}

static void shared_queue(char **arguments)
{
    pthread_t threads[4];
    set_up();
    cl_command_queue queue = queue_with(0);
    for (int i = 0; i < 4; i++)
        REQUIRE(pthread_create(&threads[i], NULL, launch_and_wait, queue) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void two_devices(char **arguments)
{
    set_up();
    REQUIRE(device_count == 2);
    cl_command_queue second = clCreateCommandQueue(context, devices[1], 0, NULL);
    cl_event last = launch(second, quick, launch(queue_with(0), slow, NULL));
    OK(clWaitForEvents(1, &last));
}

/* The first command never runs; a tracer that waited for it would hang. */
static void overtake(char **arguments)
{
    set_up();
    cl_command_queue queue = queue_with(OUT_OF_ORDER);
    launch(queue, slow, clCreateUserEvent(context, NULL));
    for (int i = 0; i < 20; i++) {
        cl_event event = launch(queue, quick, NULL);
        OK(clWaitForEvents(1, &event));
    }
    if (arguments[0] && strcmp(arguments[0], "pause") == 0)
        cltrace_pause();
    (void)raise(SIGKILL);
}

static sem_t signalled;

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *unused)
{
    sem_post(&signalled);
}

static void CL_CALLBACK on_destruction(cl_context gone, void *unused)
{
    sem_post(&signalled);
}

/* Learns of the end without a call that waits. */
static void await(cl_command_queue queue, cl_event event)
{
    OK(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
    OK(clReleaseEvent(event));
    OK(clFlush(queue));
    sem_wait(&signalled);
}

/* never-wait ROUNDS kill|exit|return: a round is 100 commands. Prints its memory in KiB. */
static void never_wait(char **arguments)
{
    struct rusage usage;
    set_up();
    cl_command_queue queue = queue_with(0);
    for (long rounds = strtol(arguments[0], NULL, 10); rounds > 0; rounds--) {
        launch_often(queue, quick, 99);
        await(queue, launch(queue, slow, NULL));
    }
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    if (strcmp(arguments[1], "kill") == 0)
        (void)raise(SIGKILL);
    if (strcmp(arguments[1], "exit") == 0)
        exit(0);
}

static void destroy(char **arguments)
{
    open_context();
    cl_command_queue queue = queue_with(0);
    OK(clSetContextDestructorCallback(context, on_destruction, NULL));
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseContext(context));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
    sem_wait(&signalled);
}

static void fail(char **arguments)
{
    set_up();
    cl_event gate = clCreateUserEvent(context, NULL), event = launch(queue_with(0), quick, gate);
    OK(clSetUserEventStatus(gate, -5));
    REQUIRE(clWaitForEvents(1, &event) != CL_SUCCESS);
}

/* Sets up and warms up in a pause, as a program does that wants only its main loop. */
static void annotate(char **arguments)
{
    cltrace_region_begin("all");
    cltrace_pause();
    set_up();
    cl_command_queue queue = queue_with(0);
    for (int step = 0; step < 3; step++) {
        launch_often(queue, quick, 50);
        OK(clFinish(queue));
        cltrace_resume();
        cltrace_region_begin("step \033[1m");
        launch_often(queue, quick, 2);
        OK(clFinish(queue));
        cltrace_region_end();
        cltrace_pause();
    }
    cltrace_region_end();
}

static void recurse(char **arguments)
{
    set_up();
    for (int depth = 0; depth < 4; depth++)
        cltrace_region_begin(depth % 2 ? "" : "solve");
    cl_command_queue queue = queue_with(0);
    launch(queue, quick, NULL);
    OK(clFinish(queue));
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"look", look},
        {"switch", switch_profiling},
        {"profile", profile},
        {"batches", batches},
        {"writes", writes},
        {"refused", refused},
        {"transfer", transfer},
        {"unnamed", unnamed},
        {"shared-queue", shared_queue},
        {"two-devices", two_devices},
        {"overtake", overtake},
        {"never-wait", never_wait},
        {"destroy", destroy},
        {"fail", fail},
        {"annotate", annotate},
        {"recurse", recurse},
        {0},
    };
    sem_init(&signalled, 0, 0);
    alarm(120);
    return run_mode(modes, argv);
}
