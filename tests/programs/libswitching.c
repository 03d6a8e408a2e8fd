/* An OpenCL 1.0 driver with one queue, whose properties can be switched. Its commands finish at
 * once, and only the latest event exists. With MOCK_FAULT set it cannot profile. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <CL/cl_icd.h>
#include <stdlib.h>

#include "tests/programs/driver_answers.h"

enum { CLOCK_STEP = 32 }; /* as NVIDIA's; it moves on with each query */

static cl_icd_dispatch table;
static const cl_icd_dispatch *object = &table; /* it stands for all but the event */
static cl_command_queue_properties properties;
static struct {
    const cl_icd_dispatch *dispatch;
    cl_bool is_profiled;
} event = {&table, CL_FALSE};

static cl_int list_object(cl_uint room, void *list, cl_uint *count)
{
    if (list && room)
        *(void **)list = (void *)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                            void *value, size_t *size)
{
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "OpenCL 1.0 Switching";
    return answer(text, strlen(text) + 1, room, value, size);
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                         cl_device_id *devices, cl_uint *count)
{
    return list_object(room, (void *)devices, count);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size)
{
    return CL_INVALID_VALUE;
}

static cl_context create_context(const cl_context_properties *list, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error)
{
    return created((void *)&object, error);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error)
{
    return created((void *)&object, error);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties wanted, cl_int *error)
{
    if (getenv("MOCK_FAULT") && wanted & CL_QUEUE_PROFILING_ENABLE) {
        if (error)
            *error = CL_INVALID_QUEUE_PROPERTIES;
        return NULL;
    }
    properties = wanted;
    return created((void *)&object, error);
}

static cl_int set_property(cl_command_queue queue, cl_command_queue_properties bits, cl_bool enable,
                           cl_command_queue_properties *old)
{
    *old = properties;
    properties = enable ? properties | bits : properties & ~bits;
    return CL_SUCCESS;
}

static cl_int queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room,
                         void *value, size_t *size)
{
    return answer(&properties, sizeof properties, room, value, size);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *host, cl_uint count, const cl_event *list,
                           cl_event *result)
{
    event.is_profiled = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    *result = (cl_event)&event;
    return CL_SUCCESS;
}

static cl_int event_info(cl_event asked, cl_event_info name, size_t room, void *value, size_t *size)
{
    const void *queue = (const void *)&object;
    if (name == CL_EVENT_COMMAND_QUEUE)
        return answer((const void *)&queue, sizeof queue, room, value, size);
    return answer(&(cl_int){CL_COMPLETE}, sizeof(cl_int), room, value, size);
}

static cl_int profiling_info(cl_event asked, cl_profiling_info name, size_t room, void *value,
                             size_t *size)
{
    if (!event.is_profiled)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    static cl_ulong now;
    now += CLOCK_STEP;
    return answer(&now, sizeof now, room, value, size);
}

static cl_int keep_event(cl_event kept)
{
    return CL_SUCCESS;
}

static cl_int platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    table = (cl_icd_dispatch){.clGetPlatformInfo = platform_info,
                              .clGetDeviceIDs = device_ids,
                              .clGetDeviceInfo = device_info,
                              .clCreateContext = create_context,
                              .clCreateBuffer = create_buffer,
                              .clCreateCommandQueue = create_queue,
                              .clSetCommandQueueProperty = set_property,
                              .clGetCommandQueueInfo = queue_info,
                              .clEnqueueWriteBuffer = write_buffer,
                              .clGetEventInfo = event_info,
                              .clGetEventProfilingInfo = profiling_info,
                              .clRetainEvent = keep_event,
                              .clReleaseEvent = keep_event};
    return list_object(room, (void *)platforms, count);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)platform_ids : NULL;
}
