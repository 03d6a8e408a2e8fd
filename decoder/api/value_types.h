/* Turns the types written in constants.def and structs.def into a struct value_type. */
#ifndef DECODER_API_VALUE_TYPES_H
#define DECODER_API_VALUE_TYPES_H

#include "decoder/api/names.h"

// clang-format off
#define API_ELEMENT_wide_constant(g)   U64, GROUP_##g
#define API_ELEMENT_intptr_constant(g) SIZE, GROUP_##g

#define VALUE_FIELDS(layout, type, group) {LAYOUT_##layout, TYPE_##type, group}
#define VALUE_OF(layout, element)   PP_APPLY(VALUE_FIELDS, layout, API_ELEMENT_##element)
#define VALUE_u32                   VALUE_OF(ONE, u32)
#define VALUE_i32                   VALUE_OF(ONE, i32)
#define VALUE_u64                   VALUE_OF(ONE, u64)
#define VALUE_size                  VALUE_OF(ONE, size)
#define VALUE_boolean               VALUE_OF(ONE, boolean)
#define VALUE_address               VALUE_OF(ONE, address)
#define VALUE_constant(g)           VALUE_OF(ONE, constant(g))
#define VALUE_flags(g)              VALUE_OF(ONE, flags(g))
#define VALUE_handle(kind)          VALUE_OF(ONE, handle(kind))
#define VALUE_structure(s)          VALUE_OF(ONE, structure(s))
#define VALUE_many(element)         VALUE_OF(ARRAY, element)
#define VALUE_string                VALUE_OF(ARRAY, character)
#define VALUE_version               VALUE_OF(VERSION, u32)
#define VALUE_real                  VALUE_OF(FLOAT, u32)
#define VALUE_properties(g)         VALUE_OF(PROPERTIES, wide_constant(g))
#define VALUE_intptr_properties(g)  VALUE_OF(PROPERTIES, intptr_constant(g))
// clang-format on

#endif
