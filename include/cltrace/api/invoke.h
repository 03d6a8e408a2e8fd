/* Calls any function of the table with arguments held as 64-bit words. One source file of each
 * binary that calls OpenCL defines API_DEFINE_INVOKERS before it includes this. */
#ifndef CLTRACE_API_INVOKE_H
#define CLTRACE_API_INVOKE_H

#include "cltrace/api/api.h"

#ifdef _WIN32
#define API_CALL __stdcall
#else
#define API_CALL
#endif

typedef void (*api_entry)(void);
typedef uint64_t (*api_invoker)(api_entry entry, const uint64_t *words);
extern const api_invoker api_invokers[FN_COUNT];

// clang-format off
#define API_RESULT_CARRIER(c_type, shape) API_CARRIER(shape)
#define API_PARAM_CARRIER(row, c_type, name, shape) API_CARRIER(shape) name
#define API_PARAM_FROM_WORD(row, c_type, name, shape) (API_CARRIER(shape))words[ARG_##row##_##name]
#define API_VOID_IF_EMPTY(...) PP_COUNT_(_, ##__VA_ARGS__, , , , , , , , , , , , , , , , , void)
#define API_PARAMETERS(row, ...) \
    (API_VOID_IF_EMPTY(__VA_ARGS__) PP_EACH(API_PARAM_CARRIER, PP_COMMA, row, __VA_ARGS__))

#ifdef API_DEFINE_INVOKERS
#define FUNCTION(row, origin, traits, result, ...) \
    static uint64_t invoke_##row(api_entry entry, const uint64_t *words) \
    { \
        typedef API_RESULT_CARRIER result (API_CALL *typed) API_PARAMETERS(row, __VA_ARGS__); \
        (void)words; \
        return ((typed)entry)(PP_EACH(API_PARAM_FROM_WORD, PP_COMMA, row, __VA_ARGS__)); \
    }
#include "cltrace/api/functions.def"
#undef FUNCTION

const api_invoker api_invokers[FN_COUNT] = {
#define FUNCTION(row, ...) invoke_##row,
#include "cltrace/api/functions.def"
#undef FUNCTION
};
#endif
// clang-format on

#endif
