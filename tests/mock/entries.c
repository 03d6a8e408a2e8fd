/* The ways into the driver. */
#include <string.h>

#define API_DEFINE_INVOKERS
#include "tests/mock/mock.h"

#include "cltrace/api/define_table.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

// clang-format off
#define WORD(row, c_type, name, shape) name,
#define FUNCTION(row, origin, traits, result, ...) \
    static API_RESULT_CARRIER result API_CALL mock_##row API_PARAMETERS(row, __VA_ARGS__) \
    { \
        const uint64_t words[] = {PP_EACH(WORD, PP_NOTHING, row, __VA_ARGS__) 0}; \
        return (API_RESULT_CARRIER result)handle_call(FN_##row, words); \
    }
#include "cltrace/api/functions.def"
#undef FUNCTION
// clang-format on

const api_entry entries[FN_COUNT] = {
#define FUNCTION(row, ...) (api_entry) mock_##row,
#include "cltrace/api/functions.def"
#undef FUNCTION
};

const api_entry dispatch_table[] = {
#define SLOT(function) (api_entry) mock_##function,
#include "cltrace/api/dispatch.def"
#undef SLOT
};

EXPORTED uint32_t API_CALL clIcdGetPlatformIDsKHR(uint32_t room, uintptr_t platforms,
                                                  uintptr_t count)
{
    return mock_clGetPlatformIDs(room, platforms, count);
}

EXPORTED uintptr_t API_CALL clGetExtensionFunctionAddress(uintptr_t name)
{
    return mock_clGetExtensionFunctionAddress(name);
}

/* A function that no registry lists. */
static int32_t API_CALL double_it(int32_t number)
{
    return 2 * number;
}

api_entry find_entry(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return entries[FN_clGetPlatformIDs];
    if (strcmp(name, "clDoubleMOCK") == 0)
        return (api_entry)double_it;
    api_entry current = NULL;
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (strcmp(api_functions[id].name, name) != 0)
            continue;
        if (identity.command_buffer_version < api_functions[id].before_version)
            return entries[id];
        if (!api_functions[id].before_version)
            current = entries[id];
    }
    return current;
}
