/* The one typed walk over an argument. Whatever shows, compares or rebuilds arguments is a visitor
 * of it, and needs to know nothing of shapes, query types or the traced process's pointer size. */
#ifndef DECODER_OUTPUT_VALUE_H
#define DECODER_OUTPUT_VALUE_H

#include "decoder/read/call.h"

enum value_kind {
    /* In `number`; the signed ones are sign-extended. */
    VALUE_UNSIGNED,
    VALUE_SIGNED,
    VALUE_BOOLEAN,
    VALUE_STATUS,
    VALUE_CONSTANT, /* of `group` */
    VALUE_FLAGS,    /* of `group` */
    VALUE_VERSION,  /* a packed cl_version */
    VALUE_FLOAT,    /* the bits of a cl_float */
    VALUE_NULL,     /* any null pointer or handle, and the result of a void function */

    /* `number` is an address, which differs from run to run. */
    VALUE_HANDLE, /* see `handle` */
    VALUE_ADDRESS,
    VALUE_UNWRITTEN, /* an output that the call did not fill */
    VALUE_UNREADABLE,
    VALUE_OMITTED,

    /* In `bytes` and `size`, with no NUL after them. */
    VALUE_STRING,
    VALUE_BYTES,
    VALUE_KERNEL_ARG, /* one that is no handle */

    /* Their parts follow, up to a VALUE_END whose `number` is the kind that it closes. */
    VALUE_LIST,
    VALUE_STRUCT,     /* `group` says which; each part has a `name` */
    VALUE_PROPERTIES, /* a VALUE_KEY of `group`, then its value, and so on */
    VALUE_KEY,
    VALUE_END,
};

struct value {
    enum value_kind kind;
    unsigned group;
    const char *name; /* of a struct's member; otherwise NULL */
    uint64_t number;
    struct handle handle;
    const uint8_t *bytes;
    size_t size;
};

typedef void value_visitor(void *state, const struct value *value);

/* As a position, the function's return value. */
enum { CALL_RESULT = API_MAX_PARAMS };

/* Visits one value, with its parts. An output that the program passed as NULL is VALUE_NULL, even
 * where the shim lent its own. */
void walk_argument(const struct call *call, unsigned position, value_visitor *visit, void *state);

/* Whether the call returned something other than a status. */
static inline bool call_has_result(const struct call *call)
{
    enum api_type type = call->function->result.type;
    return call->outcome == CALL_RETURNED && type != TYPE_STATUS && type != TYPE_NOTHING;
}

#endif
