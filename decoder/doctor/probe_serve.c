/* The OpenCL calls of a probe. They run in the child, which ends without releasing anything. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdarg.h>
#include <string.h>

#include "decoder/api/names.h"
#include "decoder/doctor/child.h"

enum { MOST_OBJECTS = 64, LONGEST_ANSWER = 1024, LONGEST_LOG = 1 << 16 };

__attribute__((format(printf, 3, 4))) static void tell(FILE *report, enum fact fact,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputc((int)fact, report);
    vfprintf(report, format, arguments);
    fputc('\0', report);
    fflush(report);
    va_end(arguments);
}

static void tell_that(FILE *report, enum fact fact)
{
    tell(report, fact, "%s", "");
}

static void tell_error(FILE *report, enum fact fact, const char *function, cl_int status)
{
    const char *name = status_name(status);
    tell(report, fact, "%s gave %s (%d)", function, name ? name : "an error", status);
}

/* Every object of a driver starts with a pointer to the driver's functions. */
#define CALL(report, owner, function, ...)     \
    (tell(report, FACT_STEP, "in " #function), \
     (*(const cl_icd_dispatch *const *)(owner))->function(__VA_ARGS__))

static void tell_of_device(FILE *report, cl_device_id device, enum fact fact, cl_device_info query)
{
    char answer[LONGEST_ANSWER] = "";
    CALL(report, device, clGetDeviceInfo, device, query, sizeof answer - 1, answer, NULL);
    tell(report, fact, "%s", answer);
}

static void try_build(FILE *report, cl_platform_id platform, cl_device_id device)
{
    const char *source = "__kernel void half_of(__global float *x) { x[get_global_id(0)] /= 2; }";
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int status = CL_SUCCESS;
    cl_context context =
        CALL(report, device, clCreateContext, properties, 1, &device, NULL, NULL, &status);
    if (!context) {
        tell_error(report, FACT_FAILURE, "clCreateContext", status);
        return;
    }
    cl_bool has_compiler = CL_TRUE;
    CALL(report, device, clGetDeviceInfo, device, CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler,
         &has_compiler, NULL);
    if (!has_compiler)
        return;
    cl_program program =
        CALL(report, context, clCreateProgramWithSource, context, 1, &source, NULL, &status);
    if (!program) {
        tell_error(report, FACT_FAILURE, "clCreateProgramWithSource", status);
        return;
    }
    status = CALL(report, program, clBuildProgram, program, 1, &device, "", NULL, NULL);
    if (status == CL_SUCCESS) {
        tell_that(report, FACT_BUILDS);
        return;
    }
    tell_error(report, FACT_FAILURE, "clBuildProgram", status);
    static char log[LONGEST_LOG];
    if ((*(const cl_icd_dispatch *const *)program)->clGetProgramBuildInfo &&
        CALL(report, program, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG,
             sizeof log - 1, log, NULL) == CL_SUCCESS)
        tell(report, FACT_LOG, "%s", log);
}

static void try_devices(FILE *report, cl_platform_id platform)
{
    cl_device_id devices[MOST_OBJECTS];
    cl_uint count = 0;
    if (CALL(report, platform, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MOST_OBJECTS, devices,
             &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_OBJECTS; i++) {
        tell_of_device(report, devices[i], FACT_DEVICE, CL_DEVICE_NAME);
        tell_of_device(report, devices[i], FACT_DEVICE_VERSION, CL_DEVICE_VERSION);
        tell_of_device(report, devices[i], FACT_DRIVER_VERSION, CL_DRIVER_VERSION);
        try_build(report, platform, devices[i]);
    }
}

typedef __typeof__(clGetPlatformIDs) list_function;
typedef __typeof__(clGetPlatformInfo) info_function;
typedef void *CL_API_CALL address_function(const char *name);

static void tell_of_platform(FILE *report, info_function *info, cl_platform_id platform,
                             enum fact fact, cl_platform_info query)
{
    char answer[LONGEST_ANSWER] = "";
    tell(report, FACT_STEP, "in clGetPlatformInfo");
    if (!info)
        info = (*(const cl_icd_dispatch *const *)platform)->clGetPlatformInfo;
    info(platform, query, sizeof answer - 1, answer, NULL);
    tell(report, fact, "%s", answer);
}

/* `info` is a loader's; without it the platforms are a driver's, and their devices are tried. */
static void try_platforms(FILE *report, list_function *list, info_function *info)
{
    cl_platform_id platforms[MOST_OBJECTS];
    cl_uint count = 0;
    tell(report, FACT_STEP, "in clGetPlatformIDs");
    cl_int status = list(0, NULL, &count);
    count = count < MOST_OBJECTS ? count : MOST_OBJECTS;
    if (status == CL_SUCCESS && count)
        status = list(count, platforms, NULL);
    /* ocl-icd counts each platform's devices before its first call returns. */
    for (cl_uint i = 0, devices = 0; !info && status == CL_SUCCESS && i < count; i++)
        CALL(report, platforms[i], clGetDeviceIDs, platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL,
             &devices);
    tell_that(report, FACT_LISTED);
    if (status != CL_SUCCESS) {
        tell_error(report, FACT_REFUSAL, "clGetPlatformIDs", status);
        return;
    }
    for (cl_uint i = 0; i < count; i++) {
        tell_of_platform(report, info, platforms[i], FACT_PLATFORM, CL_PLATFORM_NAME);
        tell_of_platform(report, info, platforms[i], FACT_PLATFORM_VERSION, CL_PLATFORM_VERSION);
        if (!info)
            try_devices(report, platforms[i]);
    }
}

static void *extension_function(void *library, const char *name)
{
    address_function *address = child_symbol(library, "clGetExtensionFunctionAddress");
    return address ? address(name) : NULL;
}

static void try_driver(FILE *report, void *library)
{
    list_function *list = extension_function(library, "clIcdGetPlatformIDsKHR");
    if (!list)
        list = child_symbol(library, "clIcdGetPlatformIDsKHR");
    if (list)
        try_platforms(report, list, NULL);
    else
        tell_that(report, FACT_NOT_DRIVER);
}

static void try_loader(FILE *report, void *library)
{
    enum { LOADER_VERSION = 2, LOADER_NAME = 3 };
    list_function *list = child_symbol(library, "clGetPlatformIDs");
    info_function *info = child_symbol(library, "clGetPlatformInfo");
    if (!list || !info) {
        tell(report, FACT_LOAD_ERROR, "it has no %s",
             list ? "clGetPlatformInfo" : "clGetPlatformIDs");
        return;
    }
    try_platforms(report, list, info);
    cl_int(CL_API_CALL * about)(cl_uint, size_t, void *, size_t *) =
        extension_function(library, "clGetICDLoaderInfoOCLICD");
    char name[LONGEST_ANSWER] = "", version[LONGEST_ANSWER] = "";
    if (about && about(LOADER_NAME, sizeof name - 1, name, NULL) == CL_SUCCESS &&
        about(LOADER_VERSION, sizeof version - 1, version, NULL) == CL_SUCCESS)
        tell(report, FACT_IDENTITY, "%s %s", name, version);
}

static void try_library(FILE *report, enum probe_kind kind, const char *name)
{
    const char *error = NULL;
    tell(report, FACT_STEP, "while being loaded");
    void *library = child_load(name, &error);
    if (!library) {
        tell(report, FACT_LOAD_ERROR, "%s", error);
        return;
    }
    tell(report, FACT_PATH, "%s", child_library_path(library));
    (kind == PROBE_LOADER ? try_loader : try_driver)(report, library);
}

void probe_serve(enum probe_kind kind, const char *library, FILE *report)
{
    if (kind != PROBE_DRIVER_UNMASKED || child_unmask_fp())
        try_library(report, kind, library);
    tell_that(report, FACT_FINISHED);
}
