#include "decoder/api/names.h"

#include <string.h>

const char *status_name(int32_t status)
{
    switch (status) {
#define STATUS(name, value) \
    case value:             \
        return #name;
#include "cltrace/api/statuses.def"
#undef STATUS
    default:
        return NULL;
    }
}

static const struct {
    const char *name;
    const char *c_type;
} kinds[KIND_COUNT] = {
#define KIND(name, c_type) {#name, #c_type},
#include "cltrace/api/kinds.def"
#undef KIND
};

const char *handle_kind_name(enum handle_kind kind)
{
    return kind < KIND_COUNT ? kinds[kind].name : NULL;
}

const char *handle_c_type(enum handle_kind kind)
{
    return kind < KIND_COUNT ? kinds[kind].c_type : NULL;
}

const struct api_function *function_named(const char *name)
{
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        if (!function->before_version && strcmp(function->name, name) == 0)
            return function;
    }
    return NULL;
}
