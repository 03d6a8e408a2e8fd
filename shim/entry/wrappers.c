/* The API table is defined here, so that the compiler can fold a frequent function's row into its
 * wrapper's own copy of the quick path. Doing so for every function would cost too much code and
 * build time. */
#define API_DEFINE_INVOKERS
#define LAYOUT_LOOP _Pragma("GCC unroll 16")

#include "shim/entry/wrappers.h"

#include <string.h>

#include "cltrace/api/define_table.h"
#include "cltrace/api/invoke.h"
#include "shim/entry/frequent.h"
#include "shim/entry/quick_path.h"

HOT_INLINE uint64_t trace_frequent_call(enum function_id id, uint64_t *words, uintptr_t site)
{
    struct layout layout;
    layout_fill(&layout, &api_functions[id]);
    return trace_call(id, &layout, words, site);
}

// clang-format off
#define LINKAGE_core(...) OS_EXPORT
#define LINKAGE_exported(...) OS_EXPORT
#define LINKAGE_extension(...) static
#define LINKAGE_earlier(...) static
#define LINKAGE_callback static
#define AS_WORD(row, c_type, name, shape) name,

#define FUNCTION(row, origin, traits, result, ...) \
    __attribute__((flatten)) \
    LINKAGE_##origin API_RESULT_CARRIER result API_CALL row API_PARAMETERS(row, __VA_ARGS__) \
    { \
        uint64_t words[] = {PP_EACH(AS_WORD, PP_NOTHING, row, __VA_ARGS__) 0}; \
        uintptr_t site = (uintptr_t)__builtin_return_address(0); \
        return (API_RESULT_CARRIER result)(IS_FREQUENT(FN_##row) \
            ? trace_frequent_call(FN_##row, words, site) : call_trace(FN_##row, words, site)); \
    }
#include "cltrace/api/functions.def"
#undef FUNCTION

const api_entry wrappers[FN_COUNT] = {
#define FUNCTION(row, ...) (api_entry)(row),
#include "cltrace/api/functions.def"
#undef FUNCTION
};
// clang-format on

const struct api_function *wrapped_function(const char *name)
{
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        if (function->origin != ORIGIN_CALLBACK && !function->before_version &&
            strcmp(function->name, name) == 0)
            return function;
    }
    return NULL;
}
