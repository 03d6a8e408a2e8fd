/* usage: divides [unmask]. Makes a context, and then does arithmetic of its own: on the x87, and
 * without `unmask` also a division by zero. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "tests/programs/fp_control.h"

int main(int argc, char **argv)
{
    static volatile long double x87 = 1;
    static volatile float sse;
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    if (argc > 1)
        fp_control_set(FREE_PASCAL_FP_CONTROL);
    clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    x87 += x87;
    if (argc == 1)
        sse = 1.0f / sse;
    return 0;
}
