/* Compiles only if each constant that the Khronos headers define has the table's value. */

/* A name stays a variable unless a header makes it a macro. */
#define CONSTANT(group, name, value) extern const long long name;
#define KEY(group, name, value, type) CONSTANT(group, name, value)
#define STATUS(name, value) CONSTANT(none, name, value)
#include "cltrace/api/constants.def"
#include "cltrace/api/statuses.def"
#undef CONSTANT

#include "tests/api/headers.h"

/* Renumbered when version 0.9.2 of its extension gave it its present use. */
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR

#define CONSTANT(group, name, value) \
    _Static_assert(__builtin_choose_expr(__builtin_constant_p(name), (name) == (value), 1), #name);
#include "cltrace/api/constants.def"
#include "cltrace/api/statuses.def"
