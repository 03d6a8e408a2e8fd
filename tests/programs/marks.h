/* Calls that a test can count and tell apart, and that need no driver. */
#ifndef TESTS_PROGRAMS_MARKS_H
#define TESTS_PROGRAMS_MARKS_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* The loader refuses the NULL kernel. The trace has `label` as arg_index. */
static inline void mark(cl_uint label)
{
    clSetKernelArg(NULL, label, 0, NULL);
}

static inline void mark_often(cl_uint label, long times)
{
    for (long i = 0; i < times; i++)
        mark(label);
}

/* Faults in the loader, as it looks for the dispatch table. */
static inline void fault_in_a_call(void)
{
    clFinish((cl_command_queue)0x1000);
}

#endif
