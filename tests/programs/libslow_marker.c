/* Preloaded after the shim, it holds a marker back inside its call until the program says so. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <semaphore.h>

/* The program waits for the first, and posts the second. */
sem_t marker_turns[2];

__attribute__((constructor)) static void prepare(void)
{
    sem_init(&marker_turns[0], 0, 0);
    sem_init(&marker_turns[1], 0, 0);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event *waited,
                                   cl_event *event)
{
    __typeof__(clEnqueueMarkerWithWaitList) *next = dlsym(RTLD_NEXT, __func__);
    sem_post(&marker_turns[0]);
    sem_wait(&marker_turns[1]);
    return next(queue, count, waited, event);
}
