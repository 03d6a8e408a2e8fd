/* The one description of the OpenCL API. Rows live in functions/, in the words of shapes.h:
 *
 *     FUNCTION(name, origin, traits, (C type, shape), (C type, parameter, shape)...)
 *
 * FN_clFinish is a function's id and ARG_clFinish_command_queue a parameter's position. Neither
 * is stored in a trace, so rows may be added anywhere. */
#ifndef CLTRACE_API_API_H
#define CLTRACE_API_API_H

#include <stdbool.h>

#include "cltrace/api/shapes.h"
#include "cltrace/macros.h"

enum { API_MAX_PARAMS = 16, API_NO_PARAM = 0xff };

enum handle_kind {
#define KIND(name, c_type) KIND_##name,
#include "cltrace/api/kinds.def"
#undef KIND
    KIND_COUNT
};

enum api_group {
    GROUP_none,
#define GROUP(name) GROUP_##name,
#include "cltrace/api/groups.def"
#undef GROUP
    GROUP_COUNT
};

enum api_struct {
#define STRUCTURE(name, ...) STRUCT_##name,
#include "cltrace/api/structs.def"
#undef STRUCTURE
    STRUCT_COUNT
};

enum function_id {
#define FUNCTION(name, ...) FN_##name,
#include "cltrace/api/functions.def"
#undef FUNCTION
    FN_COUNT,
    FN_UNKNOWN = FN_COUNT /* in a trace from a later release */
};

#define API_POSITION(function, c_type, name, shape) ARG_##function##_##name,
#define FUNCTION(name, origin, traits, result, ...) \
    enum { PP_EACH(API_POSITION, PP_NOTHING, name, __VA_ARGS__) ARG_##name##_none = API_NO_PARAM };
#include "cltrace/api/functions.def"
#undef FUNCTION

enum api_trait {
    RETAINS = 1 << 0,  /* its first argument */
    RELEASES = 1 << 1, /* its first argument */
    ENQUEUES = 1 << 2,
    WAITS = 1 << 3, /* always; a transfer waits when its boolean blocking_* argument is true */
    BUILDS = 1 << 4,
};

enum api_origin { ORIGIN_CORE, ORIGIN_EXPORTED, ORIGIN_EXTENSION, ORIGIN_CALLBACK };

struct api_param {
    uint8_t form;
    uint8_t type;
    uint16_t group;
    uint8_t count;
    uint8_t actual;
    uint8_t selector;
    const char *name;
    const char *c_type;
};

struct api_function {
    uint16_t id;
    uint8_t param_count;
    uint8_t origin;
    uint16_t version; /* 120 for OpenCL 1.2; 0 outside the core */
    uint16_t traits;
    const char *name;
    const char *extension; /* NULL in the core */
    /* Not 0 for a signature that drivers use only below this version of the extension. */
    uint32_t before_version;
    struct api_param result;
    const struct api_param *params;
};

/* Defined by define_table.h, once in each binary. */
extern const struct api_function api_functions[FN_COUNT];
extern const char api_schema[];
extern const size_t api_schema_size;

/* The bytes that one element takes in a process with pointers of this size. */
size_t api_element_size(enum api_type type, unsigned group, size_t pointer_size);

static inline bool api_is_output(const struct api_param *param)
{
    return param->form >= FORM_OUT;
}

static inline bool api_is_exported(const struct api_function *function)
{
    return function->origin <= ORIGIN_EXPORTED;
}

#endif
