/* Cheap functions that programs call in their inner loops. Listing one changes only its speed. */
#ifndef SHIM_ENTRY_FREQUENT_H
#define SHIM_ENTRY_FREQUENT_H

// clang-format off
#define IS_FREQUENT(id) ( \
    (id) == FN_clSetKernelArg || \
    (id) == FN_clSetKernelArgSVMPointer || \
    (id) == FN_clEnqueueNDRangeKernel || \
    (id) == FN_clFlush || \
    (id) == FN_clGetDeviceInfo || \
    (id) == FN_clGetContextInfo || \
    (id) == FN_clGetCommandQueueInfo || \
    (id) == FN_clGetMemObjectInfo || \
    (id) == FN_clGetKernelInfo || \
    (id) == FN_clGetKernelWorkGroupInfo || \
    (id) == FN_clGetEventInfo || \
    (id) == FN_clGetEventProfilingInfo || \
    (id) == FN_clRetainMemObject || \
    (id) == FN_clReleaseMemObject || \
    (id) == FN_clRetainEvent || \
    (id) == FN_clReleaseEvent)
// clang-format on

#endif
