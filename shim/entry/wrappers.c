#include "shim/entry/wrappers.h"

#include <string.h>

#include "shim/compiler.h"
#include "shim/entry/call.h"
#include "shim/entry/frequent.h"

HOT_INLINE uint64_t take_best_path(enum function_id id, uint64_t *words, uintptr_t site)
{
    switch (id) {
#define FREQUENT(row) \
    case FN_##row:    \
        return trace_##row(words, site);
#include "shim/entry/frequent.def"
#undef FREQUENT
    default:
        return call_trace(id, words, site);
    }
}

// clang-format off
#define LINKAGE_core(...) OS_EXPORT
#define LINKAGE_exported(...) OS_EXPORT
#define LINKAGE_extension(...) static
#define LINKAGE_earlier(...) static
#define LINKAGE_callback static
#define AS_WORD(row, c_type, name, shape) name,

#define FUNCTION(row, origin, traits, result, ...) \
    LINKAGE_##origin API_RESULT_CARRIER result API_CALL row API_PARAMETERS(row, __VA_ARGS__) \
    { \
        uint64_t words[] = {PP_EACH(AS_WORD, PP_NOTHING, row, __VA_ARGS__) 0}; \
        uintptr_t site = (uintptr_t)__builtin_return_address(0); \
        return (API_RESULT_CARRIER result)take_best_path(FN_##row, words, site); \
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
