/* Defines what api.h declares. One source file of each binary includes it. */
#ifndef CLTRACE_API_DEFINE_TABLE_H
#define CLTRACE_API_DEFINE_TABLE_H

#include "cltrace/api/api.h"

// clang-format off
#define ORIGIN_core(row, major, minor) \
    .name = #row, .origin = ORIGIN_CORE, .version = (major) * 100 + (minor) * 10
#define ORIGIN_exported(row, from) .name = #row, .origin = ORIGIN_EXPORTED, .extension = #from
#define ORIGIN_extension(row, from) .name = #row, .origin = ORIGIN_EXTENSION, .extension = #from
#define ORIGIN_callback(row, ...) .name = #row, .origin = ORIGIN_CALLBACK
#define ORIGIN_earlier(row, function, from, major, minor, patch) \
    .name = #function, .origin = ORIGIN_EXTENSION, .extension = #from, \
    .before_version = (major) << 22 | (minor) << 12 | (patch)
#define SPLIT_core(...) ORIGIN_core, __VA_ARGS__
#define SPLIT_exported(...) ORIGIN_exported, __VA_ARGS__
#define SPLIT_extension(...) ORIGIN_extension, __VA_ARGS__
#define SPLIT_callback ORIGIN_callback, 0
#define SPLIT_earlier(...) ORIGIN_earlier, __VA_ARGS__
#define ORIGIN_FIELDS(row, macro, ...) macro(row, __VA_ARGS__)

#define SHAPE_FIELDS(...) SHAPE_FIELDS_(__VA_ARGS__)
#define SHAPE_FIELDS_(row, form, type, group, count, actual, selector) \
    FORM_##form, TYPE_##type, group, ARG_##row##_##count, ARG_##row##_##actual, \
    ARG_##row##_##selector
#define PARAM_ROW(row, c_type, name, shape) {SHAPE_FIELDS(row, API_SHAPE_##shape), #name, #c_type},
#define RESULT_ROW(row, c_type, shape) {SHAPE_FIELDS(row, API_SHAPE_##shape), "result", #c_type}

const struct api_function api_functions[FN_COUNT] = {
#define FUNCTION(row, from, trait_bits, returns, ...) \
    {.id = FN_##row, .param_count = PP_COUNT(__VA_ARGS__), .traits = (trait_bits), \
     PP_APPLY(ORIGIN_FIELDS, row, SPLIT_##from), \
     .result = PP_APPLY(RESULT_ROW, row, PP_UNWRAP returns), \
     .params = (const struct api_param[]){PP_EACH(PARAM_ROW, PP_NOTHING, row, __VA_ARGS__) {0}}},
#include "cltrace/api/functions.def"
#undef FUNCTION
};

#define SCHEMA_PARAM(row, c_type, name, shape) "\t" #name ":" #shape
#define SCHEMA_RESULT(c_type, shape) #shape
const char api_schema[] =
#define FUNCTION(row, from, trait_bits, returns, ...) \
    #row "\t" #from "\t" SCHEMA_RESULT returns \
    PP_EACH(SCHEMA_PARAM, PP_NOTHING, row, __VA_ARGS__) "\n"
#include "cltrace/api/functions.def"
#undef FUNCTION
    ;
const size_t api_schema_size = sizeof api_schema - 1;

static const uint8_t struct_sizes[STRUCT_COUNT][2] = {
#define STRUCTURE(name, size32, size64, ...) {size32, size64},
#include "cltrace/api/structs.def"
#undef STRUCTURE
};
// clang-format on

size_t api_element_size(enum api_type type, unsigned group, size_t pointer_size)
{
    switch (type) {
    case TYPE_NOTHING:
    case TYPE_BYTE:
    case TYPE_CHAR:
        return 1;
    case TYPE_U32:
    case TYPE_I32:
    case TYPE_BOOLEAN:
    case TYPE_STATUS:
    case TYPE_CONSTANT:
        return sizeof(uint32_t);
    case TYPE_U64:
    case TYPE_FLAGS:
        return sizeof(uint64_t);
    case TYPE_STRUCT:
        return struct_sizes[group][pointer_size == sizeof(uint64_t)];
    default:
        return pointer_size;
    }
}

#endif
