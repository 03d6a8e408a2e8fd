/* The least that any recorder of times and floating-point state must do: two reads of each around
 * the calls in callstorm's loops, and nothing stored. tools/bench preloads it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdint.h>

static inline void sample(void)
{
#if defined(__x86_64__) || defined(__i386__)
    uint32_t mxcsr;
    uint16_t control, status;
    __asm__ volatile("rdtsc; stmxcsr %0; fnstcw %1; fnstsw %2"
                     : "=m"(mxcsr), "=m"(control), "=m"(status)
                     :
                     : "eax", "edx");
#elif defined(__aarch64__)
    __asm__ volatile("mrs x9, cntvct_el0; mrs x9, fpcr; mrs x9, fpsr" : : : "x9");
#endif
}

#define WRAP(name, parameters, arguments)                      \
    static __typeof__(name) *real_##name;                      \
    __attribute__((constructor)) static void find_##name(void) \
    {                                                          \
        real_##name = dlsym(RTLD_NEXT, #name);                 \
    }                                                          \
    cl_int name parameters                                     \
    {                                                          \
        sample();                                              \
        cl_int status = real_##name arguments;                 \
        sample();                                              \
        return status;                                         \
    }

WRAP(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
     (kernel, index, size, value))
WRAP(clGetDeviceInfo,
     (cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size),
     (device, name, room, value, size))
WRAP(clEnqueueNDRangeKernel,
     (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
      const size_t *global, const size_t *local, cl_uint count, const cl_event *waits,
      cl_event *event),
     (queue, kernel, dimensions, offset, global, local, count, waits, event))
WRAP(clFinish, (cl_command_queue queue), (queue))
