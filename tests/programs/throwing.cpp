// Throws out of a build callback, through the driver and the call, and goes on.
#include <cstdio>

#include "marks.h"

struct Guard {
    ~Guard()
    {
        std::puts("unwound");
    }
};

static void throwOut(cl_program /*program*/, void * /*data*/)
{
    Guard guard;
    throw 1;
}

int main()
{
    const char *source = "kernel void k() {}";
    cl_context context =
        clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    try {
        Guard guard;
        clBuildProgram(program, 0, nullptr, nullptr, throwOut, nullptr);
    } catch (int) {
        std::puts("caught");
    }
    mark(1);
}
