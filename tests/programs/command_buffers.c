/* On every platform, fills a buffer through a command buffer, with the signature that the
 * platform's version of the extension has. Every lookup comes before any call, so that a tracer
 * which keeps one pointer for a name sends calls to the wrong driver. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLATFORMS = 8, FILL_OFFSET = 8, FILL_SIZE = 16 };

/* The installed headers have only one of the two signatures. */
typedef cl_int early_fill(void *commands, cl_command_queue, cl_mem, const void *pattern, size_t,
                          size_t offset, size_t size, cl_uint, const cl_uint *, cl_uint *, void **);
typedef cl_int later_fill(void *commands, cl_command_queue, const cl_ulong *properties, cl_mem,
                          const void *pattern, size_t, size_t offset, size_t size, cl_uint,
                          const cl_uint *, cl_uint *, void **);

struct driver {
    cl_platform_id platform;
    void *(*create)(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
    void *fill;
    cl_int (*finalize)(void *commands);
    cl_int (*enqueue)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *);
};

static struct driver look_up(cl_platform_id platform)
{
    struct driver driver = {
        platform,
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR"),
        clGetExtensionFunctionAddressForPlatform(platform, "clCommandFillBufferKHR"),
        clGetExtensionFunctionAddressForPlatform(platform, "clFinalizeCommandBufferKHR"),
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueCommandBufferKHR"),
    };
    if (!driver.create || !driver.fill || !driver.finalize || !driver.enqueue)
        errx(3, "a platform has no command buffers");
    return driver;
}

static cl_version extension_version(cl_device_id device)
{
    cl_name_version extensions[256] = {0};
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions, extensions, NULL);
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (strcmp(extensions[i].name, "cl_khr_command_buffer") == 0)
            return extensions[i].version;
    }
    return 0;
}

static void fill_buffer(const struct driver *driver)
{
    static const cl_uchar pattern[] = {0xca, 0xfe};
    cl_uchar data[32] = {0};
    cl_device_id device = NULL;
    cl_uint sync_point = 0;
    clGetDeviceIDs(driver->platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    void *commands = driver->create(1, &queue, NULL, NULL);
    cl_int status =
        extension_version(device) < CL_MAKE_VERSION(0, 9, 5)
            ? ((early_fill *)driver->fill)(commands, NULL, buffer, pattern, sizeof pattern,
                                           FILL_OFFSET, FILL_SIZE, 0, NULL, &sync_point, NULL)
            : ((later_fill *)driver->fill)(commands, NULL, NULL, buffer, pattern, sizeof pattern,
                                           FILL_OFFSET, FILL_SIZE, 0, NULL, &sync_point, NULL);
    if (status || driver->finalize(commands) || driver->enqueue(0, NULL, commands, 0, NULL, NULL) ||
        clFinish(queue) ||
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL))
        errx(1, "a call failed");
    for (size_t i = 0; i < sizeof data; i++)
        printf("%02x", data[i]);
    printf(" %s\n", sync_point ? "with a sync point" : "without a sync point");
}

int main(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    struct driver drivers[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) || count > MOST_PLATFORMS)
        return 2;
    for (cl_uint i = 0; i < count; i++)
        drivers[i] = look_up(platforms[i]);
    for (cl_uint i = 0; i < count; i++)
        fill_buffer(&drivers[i]);
    return 0;
}
