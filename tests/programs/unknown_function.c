/* Looks up a function that only the mock driver knows, and one that nothing does. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform = NULL;
    Dl_info module;
    clGetPlatformIDs(1, &platform, NULL);
    cl_int (*twice)(cl_int) = clGetExtensionFunctionAddressForPlatform(platform, "clDoubleMOCK");
    if (!twice || !dladdr((void *)twice, &module))
        return 1;
    printf("%d from %s\n", twice(21), module.dli_fname);
    return clGetExtensionFunctionAddressForPlatform(platform, "clNowhereMOCK") != NULL;
}
