/* Compiles only if the rows of the API table agree with the Khronos headers. */
#include "tests/api/headers.h"

#include "cltrace/api/invoke.h"

#define SAME_TYPE __builtin_types_compatible_p

// clang-format off
#define C_TYPE(row, c_type, name, shape) c_type
#define RESULT_TYPE(c_type, shape) c_type

/* A declaration without parameters leaves a header's prototype in force, and matches any type
 * where the headers are too old to have one. */
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#define FUNCTION(row, origin, traits, result, ...) \
    RESULT_TYPE result CL_API_CALL row(); \
    typedef RESULT_TYPE result CL_API_CALL row##_type( \
        API_VOID_IF_EMPTY(__VA_ARGS__) PP_EACH(C_TYPE, PP_COMMA, row, __VA_ARGS__)); \
    enum { row##_is_earlier = false };
#include "cltrace/api/functions.def"
#undef FUNCTION

void check_prototypes(void)
{
    /* Headers may have a function's earlier signature. */
#pragma GCC diagnostic ignored "-Wshadow"
#define EARLIER_earlier(function, ...) function
#define FUNCTION(row, origin, ...) \
    enum { PP_JOIN(EARLIER_##origin, _is_earlier) = SAME_TYPE(__typeof__(EARLIER_##origin), row##_type) };
#include "cltrace/api/functions/command_buffer_earlier.def"
#undef FUNCTION

#define FUNCTION(row, ...) \
    _Static_assert(SAME_TYPE(__typeof__(row), row##_type) || row##_is_earlier, #row);
#include "cltrace/api/functions.def"
#undef FUNCTION
}

#define CHECK_CARRIER(row, c_type, name, shape) \
    _Static_assert(sizeof(c_type) == sizeof(API_CARRIER(shape)), #row " " #name);
#define CHECK_RESULT(c_type, shape) \
    _Static_assert(SAME_TYPE(c_type, void) || __extension__ sizeof(c_type) == sizeof(API_CARRIER(shape)), #c_type);
#define FUNCTION(row, origin, traits, result, ...) \
    CHECK_RESULT result PP_EACH(CHECK_CARRIER, PP_NOTHING, row, __VA_ARGS__)
#include "cltrace/api/functions.def"
#undef FUNCTION
// clang-format on

enum {
#define SLOT(function) SLOT_##function,
#include "cltrace/api/dispatch.def"
#undef SLOT
};
enum { DECLARED_SLOTS = sizeof(cl_icd_dispatch) / sizeof(void *) };

#if CL_TARGET_OPENCL_VERSION < 310
#define clGetKernelSuggestedLocalWorkSize \
    clGetPlatformIDs /* any member: this slot is not checked */
#endif
#define SLOT(function)                                                                          \
    _Static_assert((int)SLOT_##function >= DECLARED_SLOTS ||                                    \
                       offsetof(cl_icd_dispatch, function) == SLOT_##function * sizeof(void *), \
                   #function);
#include "cltrace/api/dispatch.def"
