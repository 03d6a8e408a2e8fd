/* What the API's numbers mean: constants, errors, the types of answers and properties. */
#ifndef DECODER_API_NAMES_H
#define DECODER_API_NAMES_H

#include "cltrace/api/api.h"

/* Each of these gives NULL for a value without a name. */
const char *status_name(int32_t status);
/* For an execution status, a negative value is named as an error. */
const char *constant_name(enum api_group group, uint64_t value);
/* For a query or property that a program passed to the wrong function. */
const char *constant_name_in_any_group(uint64_t value);
/* Names the next part of a bit field and clears it from `*flags`; NULL once no part has a name. */
const char *take_flag_name(enum api_group group, uint64_t *flags);
const char *handle_kind_name(enum handle_kind kind);
const char *handle_c_type(enum handle_kind kind);

/* NULL for an unknown name. Of a function with several signatures, the current one. */
const struct api_function *function_named(const char *name);

enum value_layout {
    LAYOUT_UNKNOWN,
    LAYOUT_ONE,
    LAYOUT_ARRAY,      /* of TYPE_CHAR: a string */
    LAYOUT_PROPERTIES, /* keys of `group`, each of `type`'s size, with their values */
    LAYOUT_VERSION,    /* one packed cl_version */
    LAYOUT_FLOAT,      /* one cl_float, in the low half of a wider element */
    LAYOUT_KERNEL_ARG, /* bytes that may be a handle */
};

struct value_type {
    enum value_layout layout;
    enum api_type type;
    unsigned group; /* with TYPE_SIZE or TYPE_U64, other than GROUP_none for a constant that wide */
};

/* Of a query's answer or a property's value; LAYOUT_UNKNOWN for an unknown name. */
struct value_type query_type(enum api_group group, uint64_t name);

/* One key of a property list with its values, each of which fills one of the list's elements. */
struct property {
    uint64_t key;
    struct value_type type; /* LAYOUT_ARRAY for a key whose value is a list */
    size_t offset;          /* of the first value, in bytes */
    size_t count;           /* without a list's terminator */
};

/* Steps through a property list, which may be cut short. `*cursor` starts at 0. */
bool next_property(enum api_group group, const uint8_t *bytes, size_t size, size_t element_size,
                   size_t *cursor, struct property *property);

struct struct_member {
    const char *name;
    struct value_type type;
    size_t offset;
    size_t count; /* of elements: above 1 for an array inside the struct */
};

/* False past the last member. */
bool struct_member(enum api_struct which, unsigned position, size_t pointer_size,
                   struct struct_member *member);
const char *struct_c_type(enum api_struct which);

#endif
