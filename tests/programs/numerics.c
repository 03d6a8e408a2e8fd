/* Launches kernels whose outputs are known, for --checksums. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "modes.h"

enum { VALUES = 64, BYTES = VALUES * sizeof(float), HANG_SECONDS = 100 };

static const char *source =
    "#ifdef PRECISE\n"
    "typedef double2 real;\n"
    "#else\n"
    "typedef int real;\n"
    "#endif\n"
    "typedef struct { int bits; } record;\n"
    "#define PUT(T) kernel void put_##T(global T *out, int at, uint bits) "
    "{ ((global uint *)out)[at] = bits; }\n"
    "PUT(half) PUT(float) PUT(float3) PUT(float4) PUT(uint) PUT(real) PUT(record)\n"
    "kernel void advance(global const float *in, constant float *gain, global int *count,\n"
    "                    global float *out)\n"
    "{ size_t i = get_global_id(0); out[i] = in[i] + gain[0]; if (!i) count[0]++; }\n"
    "kernel void paint(write_only image2d_t out, int x, int y)\n"
    "{ write_imagef(out, (int2)(x, y), (float4)(0, NAN, 0, 0)); }\n";

static const cl_uint quiet_nan = 0x7FC00000, infinity = 0x7F800000;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void start(cl_command_queue_properties properties)
{
    cl_platform_id platform;
    alarm(HANG_SECONDS);
    REQUIRE(!clGetPlatformIDs(1, &platform, NULL));
    REQUIRE(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, properties, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const char *options = getenv("OPTIONS");
    REQUIRE(!clBuildProgram(program, 1, &device, options ? options : "-DPLAIN", NULL, NULL));
}

static cl_mem filled(cl_mem_flags flags, size_t size, int byte)
{
    void *bytes = memset(malloc(size), byte, size);
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
    REQUIRE(buffer != NULL);
    free(bytes);
    return buffer;
}

static cl_kernel writer(const char *name, cl_mem out, cl_int at, cl_uint bits)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    REQUIRE(!out || !clSetKernelArg(kernel, 0, sizeof out, &out));
    REQUIRE(!clSetKernelArg(kernel, 1, sizeof at, &at));
    REQUIRE(!clSetKernelArg(kernel, 2, sizeof bits, &bits));
    return kernel;
}

static void launch(cl_kernel kernel, size_t items, const cl_event *after)
{
    REQUIRE(
        !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, after != NULL, after, NULL));
    clReleaseKernel(kernel);
}

static void put(cl_mem out, cl_int at, cl_uint bits)
{
    launch(writer("put_float", out, at, bits), 1, NULL);
}

static void advance(cl_mem in, cl_mem gain, cl_mem count, cl_mem out)
{
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    const cl_mem arguments[] = {in, gain, count, out};
    for (cl_uint i = 0; i < 4; i++)
        REQUIRE(!clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]));
    launch(kernel, VALUES, NULL);
}

static int number(const char *text)
{
    return (int)strtoll(text, NULL, 0);
}

/* KERNEL FILL (AT BITS)... */
static void puts_bits(char **arguments)
{
    start(0);
    cl_mem out = filled(0, BYTES, number(arguments[1]));
    for (char **pair = arguments + 2; *pair; pair += 2)
        launch(writer(arguments[0], out, number(pair[0]), (cl_uint)number(pair[1])), 1, NULL);
    REQUIRE(!clFinish(queue));
}

/* STEP: the one with another gain, which no call's arguments show. */
static void chain(char **arguments)
{
    start(0);
    cl_mem buffers[] = {filled(0, BYTES, 0), filled(0, BYTES, 0)};
    cl_mem gain = filled(0, BYTES, 0), count = filled(0, BYTES, 0);
    for (int step = 1; step <= 100; step++) {
        float value = step == number(arguments[0]) ? 2 : 1;
        clEnqueueWriteBuffer(queue, gain, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
        advance(buffers[step % 2], gain, count, buffers[!(step % 2)]);
    }
    float result[VALUES];
    cl_int steps;
    clEnqueueReadBuffer(queue, buffers[1], CL_FALSE, 0, sizeof result, result, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, count, CL_TRUE, 0, sizeof steps, &steps, 0, NULL, NULL);
    clEnqueueMapBuffer(queue, buffers[1], CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
    printf("%g after %d\n", result[0], steps);
}

static void passes_on(char **arguments)
{
    start(0);
    advance(filled(0, BYTES, 0xff), filled(0, BYTES, 0), filled(0, BYTES, 0), filled(0, BYTES, 0));
    REQUIRE(!clFinish(queue));
}

static void objects(char **arguments)
{
    start(0);
    put(filled(CL_MEM_HOST_NO_ACCESS, BYTES, 0), 1, quiet_nan);
    put(filled(CL_MEM_HOST_WRITE_ONLY, BYTES, 0), 2, quiet_nan);
    const cl_buffer_region part = {4096, BYTES};
    put(clCreateSubBuffer(filled(0, 8192, 0), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, NULL), 3,
        quiet_nan);
    /* More than one piece, which ends inside a row. */
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 1000, .image_height = 300};
    void *pixels = calloc(shape.image_width * shape.image_height, 4 * sizeof(float));
    for (cl_mem_flags hidden = 0; hidden <= CL_MEM_HOST_NO_ACCESS; hidden += CL_MEM_HOST_NO_ACCESS)
        launch(writer("paint",
                      clCreateImage(context, hidden | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels,
                                    NULL),
                      5, 250),
               1, NULL);
    REQUIRE(!clFinish(queue));
    free(pixels);
}

static void shared(char **arguments)
{
    start(0);
    float *values = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    REQUIRE(!clEnqueueSVMMemFill(queue, values, &(float){0}, sizeof(float), BYTES, 0, NULL, NULL));
    cl_kernel kernel = writer("put_float", NULL, 3, quiet_nan);
    REQUIRE(!clSetKernelArgSVMPointer(kernel, 0, values + 4));
    launch(kernel, 1, NULL);
    REQUIRE(!clFinish(queue));
    clSVMFree(context, values);
}

/* Prints by how many MiB the launch has raised the peak of memory. */
static void large(char **arguments)
{
    enum { SIZE = 256 << 20 };
    start(0);
    put(filled(0, BYTES, 0), 0, 1);
    cl_mem out = clCreateBuffer(context, 0, SIZE, NULL, NULL);
    REQUIRE(!clEnqueueFillBuffer(queue, out, &(cl_float16){0}, 64, 0, SIZE, 0, NULL, NULL));
    REQUIRE(!clFinish(queue));
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    put(out, SIZE / 4 - 2, infinity);
    REQUIRE(!clFinish(queue));
    getrusage(RUSAGE_SELF, &after);
    printf("%ld\n", (after.ru_maxrss - before.ru_maxrss) / 1024);
}

static void gated(char **arguments)
{
    start(0);
    cl_mem out = filled(0, BYTES, 0);
    cl_event gate = clCreateUserEvent(context, NULL);
    put(out, 0, 1);
    launch(writer("put_float", out, 1, quiet_nan), 1, &gate);
    put(out, 2, 1);
    REQUIRE(!clSetUserEventStatus(gate, CL_COMPLETE));
    put(out, 3, 1);
    REQUIRE(!clFinish(queue));
}

/* The kernel waits for a write in a queue that is only flushed afterwards. */
static void two_queues(char **arguments)
{
    start(number(arguments[0]) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = filled(0, BYTES, 0);
    cl_event written;
    REQUIRE(!clEnqueueWriteBuffer(other, out, CL_FALSE, 0, 4, &quiet_nan, 0, NULL, &written));
    launch(writer("put_float", out, 1, quiet_nan), 1, &written);
    REQUIRE(!clFlush(other) && !clFinish(queue));
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int has_started;

static void CL_CALLBACK take_lock(void *unused)
{
    has_started = 1;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

/* The queue is held up by a function of the program's, which wants the launching thread's lock. */
static void locked(char **arguments)
{
    start(0);
    pthread_mutex_lock(&lock);
    REQUIRE(!clEnqueueNativeKernel(queue, take_lock, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    REQUIRE(!clFlush(queue));
    while (!has_started)
        usleep(1000);
    put(filled(0, BYTES, 0), 0, 1);
    pthread_mutex_unlock(&lock);
    REQUIRE(!clFinish(queue));
}

static void looks_around(char **arguments)
{
    start(0);
    cl_mem out = filled(0, BYTES, 0);
    put(out, 0, 1);
    REQUIRE(!clFinish(queue));
    char text[256] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL);
    printf("options: %s\n", text);
    cl_kernel kernel = writer("put_float", out, 0, 0);
    printf("%d\n", clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 9, NULL, NULL, NULL, 0, NULL, NULL));
    printf("%d\n", clEnqueueTask(NULL, kernel, 0, NULL, NULL));
    printf("%d\n", clEnqueueTask(queue, kernel, 1, NULL, NULL));
    printf("%d\n", clEnqueueTask(queue, kernel, 1, &(cl_event){NULL}, NULL));
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"put", puts_bits},
        {"chain", chain},
        {"passes-on", passes_on},
        {"objects", objects},
        {"shared", shared},
        {"large", large},
        {"gated", gated},
        {"two-queues", two_queues},
        {"locked", locked},
        {"looks", looks_around},
        {0},
    };
    return run_mode(modes, argv);
}
