/* The vocabulary of the API table. A parameter's shape says how it is passed (its form) and what
 * one element of it is (its type). Each API_SHAPE_x expands to
 *     form, type, group, count, actual, selector
 * where the last three name other parameters of the same function, or `none`. */
#ifndef CLTRACE_API_SHAPES_H
#define CLTRACE_API_SHAPES_H

#include <stddef.h>
#include <stdint.h>

enum api_form {
    FORM_VALUE,
    FORM_CALLBACK,   /* `group` is the callback's own row */
    FORM_IN,         /* points to one element */
    FORM_TRIPLE,     /* points to three */
    FORM_COLOR,      /* points to four */
    FORM_ARRAY,      /* points to `count` */
    FORM_KERNEL_ARG, /* `count` bytes that may be a handle */
    FORM_STRING,
    FORM_LIST,       /* `count` pointers to text or bytes, whose lengths are in `actual` */
    FORM_PROPERTIES, /* keys of `group` with their values, up to a zero key */
    FORM_OUT,
    FORM_OUT_ARRAY, /* room for `count` elements, of which `*actual` are written */
    FORM_QUERY,     /* the same in bytes, typed by the constant in `selector` */
};

enum api_type {
    TYPE_NOTHING,
    TYPE_BYTE,
    TYPE_CHAR,
    TYPE_U32,
    TYPE_I32,
    TYPE_U64,
    TYPE_SIZE,
    TYPE_BOOLEAN,
    TYPE_STATUS,
    TYPE_CONSTANT, /* 32 bits, named in `group` */
    TYPE_FLAGS,    /* 64 bits, named in `group` */
    TYPE_ADDRESS,
    TYPE_HANDLE,  /* `group` is its kind */
    TYPE_CREATED, /* a handle to a new object */
    TYPE_STRUCT,  /* `group` says which */
};

// clang-format off
#define API_ELEMENT_nothing        NOTHING, 0
#define API_ELEMENT_byte           BYTE, 0
#define API_ELEMENT_character      CHAR, 0
#define API_ELEMENT_u32            U32, 0
#define API_ELEMENT_i32            I32, 0
#define API_ELEMENT_u64            U64, 0
#define API_ELEMENT_size           SIZE, 0
#define API_ELEMENT_boolean        BOOLEAN, 0
#define API_ELEMENT_status         STATUS, 0
#define API_ELEMENT_address        ADDRESS, 0
#define API_ELEMENT_constant(g)    CONSTANT, GROUP_##g
#define API_ELEMENT_flags(g)       FLAGS, GROUP_##g
#define API_ELEMENT_handle(kind)   HANDLE, KIND_##kind
#define API_ELEMENT_created(kind)  CREATED, KIND_##kind
#define API_ELEMENT_structure(s)   STRUCT, STRUCT_##s

#define API_PLAIN(form, element)   form, API_ELEMENT_##element, none, none, none
#define API_SHAPE_nothing          API_PLAIN(VALUE, nothing)
#define API_SHAPE_u32              API_PLAIN(VALUE, u32)
#define API_SHAPE_i32              API_PLAIN(VALUE, i32)
#define API_SHAPE_u64              API_PLAIN(VALUE, u64)
#define API_SHAPE_size             API_PLAIN(VALUE, size)
#define API_SHAPE_boolean          API_PLAIN(VALUE, boolean)
#define API_SHAPE_status           API_PLAIN(VALUE, status)
#define API_SHAPE_address          API_PLAIN(VALUE, address)
#define API_SHAPE_constant(g)      API_PLAIN(VALUE, constant(g))
#define API_SHAPE_flags(g)         API_PLAIN(VALUE, flags(g))
#define API_SHAPE_handle(kind)     API_PLAIN(VALUE, handle(kind))
#define API_SHAPE_created(kind)    API_PLAIN(VALUE, created(kind))
#define API_SHAPE_in(element)      API_PLAIN(IN, element)
#define API_SHAPE_triple           API_PLAIN(TRIPLE, size)
#define API_SHAPE_color            API_PLAIN(COLOR, u32)
#define API_SHAPE_string           API_PLAIN(STRING, character)
#define API_SHAPE_out(element)     API_PLAIN(OUT, element)
#define API_SHAPE_callback(row)    CALLBACK, ADDRESS, FN_##row, none, none, none
#define API_SHAPE_array(element, count) ARRAY, API_ELEMENT_##element, count, none, none
#define API_SHAPE_kernel_arg(size) KERNEL_ARG, BYTE, 0, size, none, none
#define API_SHAPE_strings(count, lengths)  LIST, CHAR, 0, count, lengths, none
#define API_SHAPE_binaries(count, lengths) LIST, BYTE, 0, count, lengths, none
#define API_SHAPE_properties(g)            PROPERTIES, U64, GROUP_##g, none, none, none
#define API_SHAPE_intptr_properties(g)     PROPERTIES, SIZE, GROUP_##g, none, none, none
#define API_SHAPE_out_array(element, count, actual) \
    OUT_ARRAY, API_ELEMENT_##element, count, actual, none
#define API_SHAPE_query(selector, size, actual) QUERY, BYTE, 0, size, actual, selector

/* The C type that carries a shape through a call. It needs no OpenCL or SDK header. */
#define API_CARRIER(shape) API_CARRIER_OF(API_SHAPE_##shape)
#define API_CARRIER_OF(...) API_CARRIER_PICK(__VA_ARGS__)
#define API_CARRIER_PICK(form, type, ...) API_CARRIER_##form(API_CARRIER_##type)
#define API_CARRIER_VALUE(carrier) carrier
#define API_CARRIER_CALLBACK(_)    uintptr_t
#define API_CARRIER_IN(_)          uintptr_t
#define API_CARRIER_TRIPLE(_)      uintptr_t
#define API_CARRIER_COLOR(_)       uintptr_t
#define API_CARRIER_ARRAY(_)       uintptr_t
#define API_CARRIER_KERNEL_ARG(_)  uintptr_t
#define API_CARRIER_STRING(_)      uintptr_t
#define API_CARRIER_LIST(_)        uintptr_t
#define API_CARRIER_PROPERTIES(_)  uintptr_t
#define API_CARRIER_OUT(_)         uintptr_t
#define API_CARRIER_OUT_ARRAY(_)   uintptr_t
#define API_CARRIER_QUERY(_)       uintptr_t
#define API_CARRIER_NOTHING        uintptr_t
#define API_CARRIER_U32            uint32_t
#define API_CARRIER_I32            uint32_t
#define API_CARRIER_U64            uint64_t
#define API_CARRIER_SIZE           uintptr_t
#define API_CARRIER_BOOLEAN        uint32_t
#define API_CARRIER_STATUS         uint32_t
#define API_CARRIER_CONSTANT       uint32_t
#define API_CARRIER_FLAGS          uint64_t
#define API_CARRIER_ADDRESS        uintptr_t
#define API_CARRIER_HANDLE         uintptr_t
#define API_CARRIER_CREATED        uintptr_t
// clang-format on

#endif
