#ifndef CLTRACE_API_LIST_PROPERTIES_H
#define CLTRACE_API_LIST_PROPERTIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the property's value is a list, and if so the element of `width` bytes that ends it. */
static inline bool api_list_terminator(uint64_t key, size_t width, uint64_t *terminator)
{
#define LIST_PROPERTY(property, end)                            \
    if (key == (property)) {                                    \
        *terminator = (end) & (UINT64_MAX >> (64 - 8 * width)); \
        return true;                                            \
    }
#include "cltrace/api/list_properties.def"
#undef LIST_PROPERTY
    return false;
}

#endif
