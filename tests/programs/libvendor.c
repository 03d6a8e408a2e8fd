/* An OpenCL 1.0 library that can be linked directly or used as a driver. It exports its functions
 * and is built without -Bsymbolic, so a preloaded library's end up in its dispatch table. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <string.h>

static const cl_icd_dispatch table = {.clGetPlatformInfo = clGetPlatformInfo,
                                      .clGetDeviceIDs = clGetDeviceIDs};
static const cl_icd_dispatch *platform = &table;

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms && room)
        platforms[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id unused, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.0 Vendor"
                                                      : "Vendor";
    if (value && room > strlen(text))
        memcpy(value, text, strlen(text) + 1);
    if (size)
        *size = strlen(text) + 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id unused, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    return CL_DEVICE_NOT_FOUND;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return clGetPlatformIDs(room, platforms, count);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)clGetPlatformInfo;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clIcdGetPlatformIDsKHR : NULL;
}
