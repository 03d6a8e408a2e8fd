/* More mistakes for `cltrace diagnose`, and correct code that looks like them. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "modes.h"

enum { SIZE = 1 << 20 };

static const char *const kernels =
    "kernel void fill(global int *a, /* not (this, */ int n) { a[get_global_id(0)] = n; }\n"
    "__kernel __attribute__((vec_type_hint(int))) void wild(global int *a) { a[1L << 44] = 1; }\n"
    "kernel void spin(global volatile int *a) { while (!a[0]); }\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;

static cl_program build(const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, options, NULL, NULL);
    return program;
}

static cl_kernel kernel_named(const char *name)
{
    cl_program program = build(kernels, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    return kernel;
}

static cl_kernel fill_with(cl_int value)
{
    cl_kernel kernel = kernel_named("fill");
    clSetKernelArg(kernel, 1, sizeof value, &value);
    return kernel;
}

static cl_int launch(cl_kernel kernel)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, NULL);
}

static void *map(void)
{
    return mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Unlike munmap, this leaves no hole for another mapping to fill. */
static void take_away(void *memory, size_t size)
{
    mprotect(memory, size, PROT_NONE);
}

static cl_event hold_queue(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    return gate;
}

static void let_go_and_finish(cl_event gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
}

static void die_soon(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300000}, NULL);
}

static void read_into_freed(char **arguments)
{
    void *host = map();
    cl_event gate = hold_queue();
    launch(fill_with(1));
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, host, 0, NULL, NULL);
    launch(fill_with(2));
    take_away(host, SIZE);
    let_go_and_finish(gate);
}

static void rectangle_past_host(char **arguments)
{
    char *host = map();
    const size_t zero[3] = {0}, region[3] = {1024, 1024, 1};
    take_away(host + SIZE / 2, SIZE / 2);
    clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 0, 0, 0, 0, host, 0, NULL,
                             NULL);
}

static void buffer_on_freed(char **arguments)
{
    void *host = map();
    buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, host, NULL);
    take_away(host, SIZE);
    launch(fill_with(1));
    clFinish(queue);
}

static void second_kernel_faults(char **arguments)
{
    cl_kernel good = fill_with(1), bad = kernel_named("wild");
    cl_event gate = hold_queue();
    launch(good);
    launch(bad);
    let_go_and_finish(gate);
}

static void wild_handle(char **arguments)
{
    launch(fill_with(1));
    clFinish((cl_command_queue)0x1234);
}

static void *set_seven(void *kernel)
{
    clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){7});
    launch(kernel);
    return NULL;
}

static void on_another_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, routine, argument);
    pthread_join(thread, NULL);
}

static void shared_kernel(char **arguments)
{
    cl_kernel kernel = fill_with(1);
    on_another_thread(set_seven, kernel);
    launch(kernel);
    clFinish(queue);
}

static void kernel_in_turns(char **arguments)
{
    cl_kernel kernel = fill_with(1);
    on_another_thread(set_seven, kernel);
    set_seven(kernel);
    clFinish(queue);
}

static void released_argument(char **arguments)
{
    cl_kernel kernel = fill_with(1);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 64}, NULL);
    clReleaseMemObject(buffer);
    launch(kernel);
    clFinish(queue);
    clReleaseMemObject(part);
}

static void released_event(char **arguments)
{
    cl_event gate = hold_queue(), done;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
    clRetainEvent(done);
    clReleaseEvent(done);
    clReleaseEvent(done);
    clEnqueueMarkerWithWaitList(queue, 1, &done, NULL);
    let_go_and_finish(gate);
}

static void CL_CALLBACK ask_status(cl_event event, cl_int status, void *unused)
{
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
}

static void borrowed_objects(char **arguments)
{
    cl_kernel kernel = fill_with(1);
    cl_program program;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clReleaseKernel(clCreateKernel(program, "fill", NULL));
    cl_event gate = hold_queue(), done;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
    clSetEventCallback(done, CL_COMPLETE, ask_status, NULL);
    clReleaseEvent(done);
    let_go_and_finish(gate);
}

static void forgotten_gate(char **arguments)
{
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event first = hold_queue(), marker, later;
    hold_queue();
    for (int i = 0; i < 2000; i++)
        clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    clEnqueueMarkerWithWaitList(other, 1, &marker, &later);
    clSetUserEventStatus(first, CL_COMPLETE);
    clCreateUserEvent(context, NULL);
    die_soon();
    clWaitForEvents(1, &later);
}

static void give_up(int signal)
{
    _exit(9);
}

static void watchdog(char **arguments)
{
    signal(SIGALRM, give_up);
    hold_queue();
    die_soon();
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, map(), 0, NULL, NULL);
}

static void endless_kernel(char **arguments)
{
    launch(kernel_named("spin"));
    clFinish(queue);
}

static void CL_CALLBACK crash(cl_event event, cl_int status, void *nowhere)
{
    *(volatile int *)nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
}

static void crash_in_program(char **arguments)
{
    hold_queue();
    launch(fill_with(1));
    crash(NULL, 0, NULL);
}

static void after_next_command(void(CL_CALLBACK *callback)(cl_event, cl_int, void *))
{
    cl_kernel kernel = fill_with(1);
    cl_event gate = hold_queue(), done;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, &done);
    clSetEventCallback(done, CL_COMPLETE, callback, NULL);
    let_go_and_finish(gate);
    pause();
}

static void crash_in_callback(char **arguments)
{
    after_next_command(crash);
}

static void CL_CALLBACK finish_later_work(cl_event event, cl_int status, void *unused)
{
    launch(fill_with(2));
    die_soon();
    clFinish(queue);
}

static void wait_in_callback(char **arguments)
{
    after_next_command(finish_later_work);
}

static void *guarded;

static void allow_access(int signal)
{
    mprotect(guarded, SIZE, PROT_READ | PROT_WRITE);
}

static void handled_fault(char **arguments)
{
    guarded = map();
    signal(SIGSEGV, allow_access);
    take_away(guarded, SIZE);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, guarded, 0, NULL, NULL);
    take_away(guarded, SIZE);
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, guarded, NULL);
    exit(1);
}

static void release_queue(void)
{
    clReleaseCommandQueue(queue);
}

static void release_at_exit(char **arguments)
{
    atexit(release_queue);
    /* Stands for a driver whose own exit handler has already run. */
    if (arguments[0])
        queue = (cl_command_queue)0x1234;
}

static void wide_argument(char **arguments)
{
    clSetKernelArg(kernel_named("fill"), 1, sizeof(cl_long), &(cl_long){1});
}

static void launch_after_wide_argument(char **arguments)
{
    cl_kernel kernel = kernel_named("fill");
    clSetKernelArg(kernel, 1, sizeof(cl_long), &(cl_long){1});
    exit(launch(kernel) != CL_SUCCESS);
}

static void read_after_failed_launch(char **arguments)
{
    clEnqueueNDRangeKernel(queue, fill_with(1), 1, NULL, &(size_t){100}, &(size_t){64}, 0, NULL,
                           NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, map(), 0, NULL, NULL);
    exit(1);
}

static void launch_without_buffer(char **arguments)
{
    buffer = clCreateBuffer(context, 0, SIZE_MAX, NULL, NULL);
    launch(fill_with(1));
    clFinish(queue);
}

static void launch_on_host_memory(char **arguments)
{
    cl_kernel kernel = fill_with(1);
    void *host = map();
    clSetKernelArg(kernel, 0, sizeof host, &host);
    take_away(host, SIZE);
    launch(kernel);
    clFinish(queue);
}

static void launch_with_int_sizes(char **arguments)
{
    _Alignas(size_t) const int sizes[2] = {64, 2};
    clEnqueueNDRangeKernel(queue, kernel_named("wild"), 1, NULL, (const size_t *)sizes, NULL, 0,
                           NULL, NULL);
    clFinish(queue);
}

static void answer_into_nothing(char **arguments)
{
    void *host = map();
    take_away(host, SIZE);
    clGetDeviceInfo(device, CL_DEVICE_NAME, 1024, host, NULL);
}

static void ask_for_vendors_query(char **arguments)
{
    enum { DEVICE_PAGE_SIZE_QCOM = 0x40a1 };
    clGetDeviceInfo(device, DEVICE_PAGE_SIZE_QCOM, 1, &(char){0}, NULL);
}

static void ask_for_sizes_as_ints(char **arguments)
{
    int sizes[3];
    clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
}

static void ask_wide_with_size(char **arguments)
{
    size_t units, size;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, &size);
}

static void poll_gated_event(char **arguments)
{
    cl_event done;
    hold_queue();
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
    for (int i = 0; i < 20; i++)
        ask_status(done, 0, NULL);
    raise(SIGTERM);
}

static void interrupted_kernel(char **arguments)
{
    launch(kernel_named("spin"));
    alarm(2);
    clFinish(queue);
}

static void stopped_while_busy(char **arguments)
{
    launch(kernel_named("spin"));
    sleep(6);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    clFinish(queue);
}

static void CL_CALLBACK leave(cl_program program, void *unused)
{
    exit(4);
}

static void exit_in_callback(char **arguments)
{
    const char *source = kernels;
    clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 1, &device, NULL,
                   leave, NULL);
}

static void failed_calls(char **arguments)
{
    cl_kernel kernel = kernel_named("fill");
    for (int i = 0; i < 50; i++)
        launch(kernel);
    clSetKernelArg(kernel, 2, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, fill_with(1), 1, NULL, &(size_t){100}, &(size_t){64}, 0, NULL,
                           NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 8, SIZE, map(), 0, NULL, NULL);
    clCreateKernel(build(kernels, NULL), "Fill", NULL);
    clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL);
    clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, map(), NULL);
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    clEnqueueReadBuffer(clCreateCommandQueue(other, device, 0, NULL), buffer, CL_TRUE, 0, 4, map(),
                        0, NULL, NULL);
}

/* usage: build SOURCE OPTIONS. It checks no status. */
static void build_and_launch(char **arguments)
{
    cl_kernel kernel = clCreateKernel(build(arguments[0], arguments[1]), "k", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    launch(kernel);
    clFinish(queue);
}

static void load_library(char **arguments)
{
    REQUIRE(dlopen(arguments[0], RTLD_LAZY) != NULL);
    usleep(2000);
    clFinish(queue);
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"read-into-freed", read_into_freed},
        {"rectangle-past-host", rectangle_past_host},
        {"buffer-on-freed", buffer_on_freed},
        {"second-kernel-faults", second_kernel_faults},
        {"wild-handle", wild_handle},
        {"shared-kernel", shared_kernel},
        {"kernel-in-turns", kernel_in_turns},
        {"released-argument", released_argument},
        {"released-event", released_event},
        {"borrowed-objects", borrowed_objects},
        {"forgotten-gate", forgotten_gate},
        {"watchdog", watchdog},
        {"endless-kernel", endless_kernel},
        {"crash-in-program", crash_in_program},
        {"crash-in-callback", crash_in_callback},
        {"wait-in-callback", wait_in_callback},
        {"handled-fault", handled_fault},
        {"release-at-exit", release_at_exit},
        {"wide-argument", wide_argument},
        {"launch-after-wide-argument", launch_after_wide_argument},
        {"read-after-failed-launch", read_after_failed_launch},
        {"launch-without-buffer", launch_without_buffer},
        {"launch-on-host-memory", launch_on_host_memory},
        {"launch-with-int-sizes", launch_with_int_sizes},
        {"answer-into-nothing", answer_into_nothing},
        {"ask-for-vendors-query", ask_for_vendors_query},
        {"ask-for-sizes-as-ints", ask_for_sizes_as_ints},
        {"ask-wide-with-size", ask_wide_with_size},
        {"poll-gated-event", poll_gated_event},
        {"interrupted-kernel", interrupted_kernel},
        {"stopped-while-busy", stopped_while_busy},
        {"exit-in-callback", exit_in_callback},
        {"failed-calls", failed_calls},
        {"build", build_and_launch},
        {"load-library", load_library},
        {0},
    };
    cl_platform_id platform;
    REQUIRE(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, map(), NULL);
    return run_mode(modes, argv);
}
