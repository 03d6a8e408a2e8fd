/* Moves integers through OpenCL in the way that argv[1] names, on the first platform, and prints a
 * sum of everything that it reads back. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_gl.h>
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 1024, SIZE = COUNT * sizeof(cl_uint) };

#define OK(call) assert((call) == CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL

static const char *source = "kernel void stir(global uint *a, uint n) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    a[i] = a[i] * 2654435761u + n + i;\n"
                            "}\n"
                            "kernel void wild(global uint *a, uint n) { a[(ulong)n << 42] = 1; }\n";
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel stir;
static cl_uint numbers[COUNT], results[COUNT], sum;
static const char *argument;

static void fill(cl_uint *values, size_t count, cl_uint seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = seed = seed * 1664525 + 1013904223;
}

static void add_up(const cl_uint *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = sum * 31 + values[i];
}

static cl_mem new_buffer(cl_uint seed)
{
    fill(numbers, COUNT, seed);
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, numbers, NULL);
}

static void launch(cl_kernel kernel, cl_mem buffer, size_t count, cl_uint number)
{
    if (buffer)
        OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof number, &number));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, NO_EVENTS));
}

static void read_all(cl_mem buffer)
{
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, results, NO_EVENTS));
    add_up(results, COUNT);
}

static void buffers(void)
{
    static cl_uint in_place[COUNT];
    cl_mem buffer = new_buffer(1);
    fill(numbers, COUNT, 2);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 400, 801, numbers, NO_EVENTS));
    cl_mem half = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){SIZE / 2, SIZE / 2}, NULL);
    launch(stir, half, COUNT / 2, 3);
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_ushort){7}, 2, 16, 32, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, results, NO_EVENTS));
    OK(clFinish(queue));
    add_up(results, COUNT);

    fill(in_place, COUNT, 4);
    cl_mem used = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, in_place, NULL);
    launch(stir, used, COUNT, 5);
    read_all(used);
    OK(clReleaseMemObject(used));

    /* The write's data does not exist yet when it is enqueued. */
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem copy = new_buffer(6);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, numbers, 1, &gate, NULL));
    OK(clEnqueueWriteBuffer(queue, copy, CL_FALSE, 0, SIZE, numbers, NO_EVENTS));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_all(copy);

    /* Nor where it is a part of a read, or of a map. */
    gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, numbers, 1, &gate, NULL));
    OK(clEnqueueWriteBuffer(queue, copy, CL_FALSE, 0, 400, numbers + 7, NO_EVENTS));
    launch(stir, buffer, COUNT, 7);
    cl_uint *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, SIZE, NO_EVENTS, NULL);
    OK(clEnqueueWriteBuffer(queue, copy, CL_FALSE, 400, 400, mapped + 9, NO_EVENTS));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_all(copy);
}

static void rectangles(void)
{
    const size_t origin[] = {8, 1, 0}, region[] = {20, 3, 2};
    cl_mem buffer = new_buffer(1);
    fill(numbers, COUNT, 2);
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, (size_t[]){4, 2, 1}, region, 64,
                                512, 48, 480, numbers, NO_EVENTS));
    launch(stir, buffer, COUNT, 3);
    for (size_t tile = 0; tile < 2; tile++)
        OK(clEnqueueReadBufferRect(queue, buffer, CL_FALSE, origin, (size_t[]){20 * tile, 1, 0},
                                   region, 64, 512, 40, 400, results, NO_EVENTS));
    OK(clFinish(queue));
    add_up(results, COUNT);
}

static void image_round_trip(cl_image_desc description, const size_t *region)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const size_t origin[] = {0, 0, 0}, corner[] = {3, 2, 1};
    size_t row_pitch, slice_pitch;
    fill(numbers, COUNT, 1);
    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &description, numbers, NULL);
    fill(numbers, COUNT, 2);
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, corner, 40, 0, numbers, NO_EVENTS));
    char *mapped =
        clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, (size_t[]){1, 1, 0},
                          corner, &row_pitch, &slice_pitch, NO_EVENTS, NULL);
    fill((cl_uint *)(mapped + row_pitch), corner[0], 3);
    OK(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, results, NO_EVENTS));
    add_up(results, COUNT);
}

static void images(void)
{
    image_round_trip((cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D,
                                     .image_width = 20,
                                     .image_height = 10,
                                     .image_row_pitch = 128},
                     (size_t[]){20, 10, 1});
    image_round_trip((cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE3D,
                                     .image_width = 8,
                                     .image_height = 6,
                                     .image_depth = 4},
                     (size_t[]){8, 6, 4});
}

static void maps(void)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, NULL);
    cl_uint *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         SIZE, NO_EVENTS, NULL);
    fill(mapped, COUNT, 1);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    launch(stir, buffer, COUNT, 2);
    cl_event done;
    mapped =
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 256, 512, 0, NULL, &done, NULL);
    OK(clWaitForEvents(1, &done));
    add_up(mapped, 128);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
}

static void svm(void)
{
    cl_uint *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, SIZE, NO_EVENTS));
    fill(shared, COUNT, 1);
    OK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    fill(numbers, COUNT, 2);
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 100, numbers, 400, NO_EVENTS));
    OK(clSetKernelArgSVMPointer(stir, 0, shared + 64));
    OK(clSetKernelExecInfo(stir, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, &shared));
    launch(stir, NULL, COUNT - 64, 3);
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, results, shared, SIZE, NO_EVENTS));
    add_up(results, COUNT);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, SIZE, NO_EVENTS));
    add_up(shared, COUNT);
    OK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}

static void CL_CALLBACK take_results(cl_event event, cl_int status, void *told)
{
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    add_up(results, COUNT);
    memset(results, 0, SIZE);
    sem_post(told);
}

/* Learns of one read from a callback and of another by polling, and never waits. */
static void events(void)
{
    cl_mem buffer = new_buffer(1);
    cl_event gate = clCreateUserEvent(context, NULL), done;
    sem_t told;
    sem_init(&told, 0, 0);
    launch(stir, buffer, COUNT, 2);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, results, 1, &gate, &done));
    OK(clSetEventCallback(done, CL_COMPLETE, take_results, &told));
    OK(clReleaseEvent(done));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(queue));
    sem_wait(&told);

    launch(stir, buffer, COUNT, 3);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, results, NO_EVENTS));
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &done));
    OK(clFlush(queue));
    for (cl_int status = 1; status != CL_COMPLETE; usleep(1000))
        OK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    add_up(results, COUNT);
    memset(results, 0, SIZE);
}

static void *finish(void *unused)
{
    OK(clFinish(queue));
    return unused;
}

static void *read_on_thread(void *buffer)
{
    read_all(buffer);
    return NULL;
}

/* Two threads wait for what a third lets go, after it has queued more work behind them. */
static void threads(void)
{
    cl_mem buffer = new_buffer(1);
    cl_event gate = clCreateUserEvent(context, NULL);
    pthread_t reader, finisher;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    pthread_create(&reader, NULL, read_on_thread, buffer);
    pthread_create(&finisher, NULL, finish, NULL);
    usleep(200000);
    launch(stir, buffer, COUNT, 2);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    pthread_join(reader, NULL);
    pthread_join(finisher, NULL);
    read_all(buffer);
}

static void *hold_queue(void *gate)
{
    OK(clEnqueueMarkerWithWaitList(queue, 1, gate, NULL));
    return NULL;
}

/* With libslow_marker.so, the read is entered after the marker but enqueued before it. */
static void race(void)
{
    cl_mem buffer = new_buffer(1);
    cl_event gate = clCreateUserEvent(context, NULL), done;
    pthread_t holder;
    sem_t *turns = dlsym(RTLD_DEFAULT, "marker_turns");
    assert(turns);
    pthread_create(&holder, NULL, hold_queue, &gate);
    sem_wait(&turns[0]);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, results, 0, NULL, &done));
    sem_post(&turns[1]);
    OK(clWaitForEvents(1, &done));
    pthread_join(holder, NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void binaries(void)
{
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program again = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    OK(clBuildProgram(again, 0, NULL, NULL, NULL, NULL));
    OK(clCreateKernelsInProgram(again, 0, NULL, &(cl_uint){0}));
    cl_mem buffer = new_buffer(1);
    launch(clCreateKernel(again, "stir", NULL), buffer, COUNT, 2);
    read_all(buffer);
    free((void *)binary);
}

/* Over 5,000 calls. The fatal kernel is followed by many harmless ones before anything waits. */
static void fatal(void)
{
    cl_kernel wild = clCreateKernel(program, "wild", NULL);
    cl_mem pair[] = {new_buffer(1), new_buffer(2)};
    cl_event gate = clCreateUserEvent(context, NULL);
    for (cl_uint i = 0; i < 1800; i++) {
        if (i == 1500)
            OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
        launch(i == 1617 ? wild : stir, pair[i % 2], COUNT, i % 3 + 1);
        if (i % 100 == 0 && i < 1500)
            read_all(pair[0]);
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
}

/* The kernel is fatal for any input but zeros. */
static void fatal_input(void)
{
    const char *text = "kernel void k(global uint *a, uint n) {\n"
                       "    for (int i = 0; i < 1024; i++)\n"
                       "        if (a[i]) a[(ulong)n << 42] = 1;\n"
                       "}";
    cl_program other = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(other, 1, &device, NULL, NULL, NULL));
    cl_mem buffer = clCreateBuffer(context, 0, SIZE, NULL, NULL);
    fill(numbers, COUNT, 1);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, SIZE, numbers, NO_EVENTS));
    launch(clCreateKernel(other, "k", NULL), buffer, 1, 1);
}

/* A read of too much, behind a user event that is set. */
static void overread(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    clEnqueueReadBuffer(queue, new_buffer(1), CL_TRUE, SIZE, SIZE, results, 1, &gate, NULL);
}

/* Writes and reads argv[2] blocks of 32 MiB, of which only every fourth is a new one. */
static void bulk(void)
{
    const size_t size = 32 << 20;
    cl_uint *block = malloc(size);
    cl_mem buffer = clCreateBuffer(context, 0, size, NULL, NULL);
    for (cl_uint i = 0; i < strtoul(argument, NULL, 10); i++) {
        if (i % 4 == 0)
            fill(block, size / sizeof *block, i);
        OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, block, NO_EVENTS));
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, block, NO_EVENTS));
    }
    free(block);
}

static void CL_CALLBACK native_kernel(void *unused)
{
}

static void unreplayable(void)
{
    cl_event done;
    cl_mem buffer = new_buffer(1);
    OK(clEnqueueNativeKernel(queue, native_kernel, NULL, 0, 0, NULL, NULL, 0, NULL, &done));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, results, 1, &done, NULL));
    clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    clCreateFromGLBuffer(NULL, CL_MEM_READ_WRITE, 1, NULL);
    void **linked = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, linked, SIZE, NO_EVENTS));
    linked[0] = linked + 1;
    OK(clEnqueueSVMUnmap(queue, linked, NO_EVENTS));
    OK(clFinish(queue));
}

/* Passes argv[2] wherever text goes, and objects where they do not belong. */
static void text(void)
{
    cl_program other = clCreateProgramWithSource(context, 1, &argument, NULL, NULL);
    clBuildProgram(other, 1, &device, argument, NULL, NULL);
    clCreateKernel(program, argument, NULL);
    clGetExtensionFunctionAddress(argument);
    clEnqueueMigrateMemObjects(NULL, 1, (cl_mem *)&program, 0, NO_EVENTS);
    clEnqueueTask(NULL, (cl_kernel)program, NO_EVENTS);
}

/* The kernel reads a header, which is not in the trace. */
static void included(void)
{
    const char *text = "#include \"step.h\"\n"
                       "kernel void k(global uint *a, uint n) { a[0] += STEP; }";
    cl_program other = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(other, 1, &device, argument, NULL, NULL));
    cl_mem buffer = new_buffer(1);
    read_all(buffer);
    launch(clCreateKernel(other, "k", NULL), buffer, 1, 0);
    read_all(buffer);
}

static const struct {
    const char *name;
    void (*run)(void);
} workloads[] = {
    {"buffers", buffers},   {"rectangles", rectangles},
    {"images", images},     {"maps", maps},
    {"svm", svm},           {"events", events},
    {"threads", threads},   {"binaries", binaries},
    {"fatal", fatal},       {"bulk", bulk},
    {"text", text},         {"unreplayable", unreplayable},
    {"included", included}, {"race", race},
    {"overread", overread}, {"fatal-input", fatal_input},
};

int main(int argc, char **argv)
{
    cl_platform_id platform;
    assert(argc > 1);
    argument = argv[2];
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    stir = clCreateKernel(program, "stir", NULL);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            workloads[i].run();
            OK(clFinish(queue));
            printf("%08x\n", sum);
            return 0;
        }
    }
    return 2;
}
