/* A plug-in that links the loader, for programs that do not. */
#include <stdio.h>

#include "marks.h"

void print_platform(void)
{
    cl_platform_id platform = NULL;
    char name[256] = "none";
    if (clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS)
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    puts(name);
    fflush(stdout);
}

void Java_Faulting_printPlatform(void)
{
    print_platform();
}
