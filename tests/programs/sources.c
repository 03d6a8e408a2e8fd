/* Hands the first platform a program in every form, and a compilation that fails. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    const char *header_text = "#define ONE 1\n", *header_name = "../one.h";
    const char *parts[] = {"kernel void k(global int *x) cut here", "{ *x = VALUE; }\n"};
    const size_t lengths[] = {29, 0};
    cl_program header = clCreateProgramWithSource(context, 1, &header_text, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 2, parts, lengths, NULL);
    char log[4096];
    clCompileProgram(program, 0, NULL, "-DVALUE=unknown", 0, NULL, NULL, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    clCompileProgram(program, 0, NULL, "-DVALUE=1", 0, NULL, NULL, NULL, NULL);
    clLinkProgram(context, 0, NULL, NULL, 1, &program, NULL, NULL, NULL);

    /* With no context or program the loader refuses these, so no driver has to parse them. */
    const unsigned char bytes[] = {0x03, 0x02, 0x23, 0x07, 0, '\r', '\n', 0xff}, *binary = bytes;
    const size_t size = sizeof bytes;
    clCreateProgramWithIL(NULL, bytes, size, NULL);
    clCreateProgramWithBinary(NULL, 1, &device, &size, &binary, NULL, NULL);
    clCompileProgram(NULL, 0, NULL, NULL, 1, &header, &header_name, NULL, NULL);
    return 0;
}
