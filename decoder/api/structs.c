#include "decoder/api/value_types.h"

struct layout {
    const char *c_type;
    const struct struct_member *members; /* without offsets, up to one without a name */
};

// clang-format off
static const struct layout layouts[STRUCT_COUNT] = {
#define MEMBER(owner, name, type, count) {#name, VALUE_##type, 0, count},
#define STRUCTURE(name, size32, size64, c_type, ...) \
    {#c_type, (const struct struct_member[]){PP_EACH(MEMBER, PP_NOTHING, name, __VA_ARGS__) {0}}},
#include "cltrace/api/structs.def"
#undef STRUCTURE
};
// clang-format on

bool struct_member(enum api_struct which, unsigned position, size_t pointer_size,
                   struct struct_member *member)
{
    size_t offset = 0;
    for (const struct struct_member *next = layouts[which].members; next->name; next++) {
        /* OpenCL aligns every scalar to its size, on 32-bit systems too. */
        size_t size = api_element_size(next->type.type, next->type.group, pointer_size);
        offset = (offset + size - 1) / size * size;
        if (position-- == 0) {
            *member = *next;
            member->offset = offset;
            return true;
        }
        offset += size * next->count;
    }
    return false;
}

const char *struct_c_type(enum api_struct which)
{
    return layouts[which].c_type;
}
