#include <string.h>

#include "cltrace/api/list_properties.h"
#include "decoder/api/names.h"

static uint64_t element_at(const uint8_t *bytes, size_t offset, size_t element_size)
{
    uint64_t element = 0;
    memcpy(&element, bytes + offset, element_size);
    return element;
}

bool next_property(enum api_group group, const uint8_t *bytes, size_t size, size_t element_size,
                   size_t *cursor, struct property *property)
{
    if (*cursor + element_size > size)
        return false;
    uint64_t key = element_at(bytes, *cursor, element_size);
    if (!key)
        return false;
    *cursor += element_size;
    *property = (struct property){.key = key, .type = query_type(group, key), .offset = *cursor};

    /* As in the shim, the key alone makes a list, even in a group where it means nothing. */
    uint64_t terminator = 0;
    bool is_list = api_list_terminator(key, element_size, &terminator);
    if (is_list && property->type.layout != LAYOUT_ARRAY)
        property->type = (struct value_type){LAYOUT_ARRAY, TYPE_SIZE, GROUP_none};
    while (*cursor + element_size <= size) {
        uint64_t element = element_at(bytes, *cursor, element_size);
        *cursor += element_size;
        if (is_list && element == terminator)
            break;
        property->count++;
        if (!is_list)
            break;
    }
    return true;
}
