/* How a mock driver answers a query, and hands out an object. */
#ifndef TESTS_PROGRAMS_DRIVER_ANSWERS_H
#define TESTS_PROGRAMS_DRIVER_ANSWERS_H

#include <CL/cl.h>
#include <string.h>

static inline cl_int answer(const void *data, size_t length, size_t size, void *value,
                            size_t *size_out)
{
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, length);
    if (size_out)
        *size_out = length;
    return CL_SUCCESS;
}

static inline void *created(void *object, cl_int *err)
{
    if (err)
        *err = CL_SUCCESS;
    return object;
}

#endif
