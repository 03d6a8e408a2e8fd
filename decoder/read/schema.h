/* Matches a trace's functions with this release's, and describes those that it does not know. */
#ifndef DECODER_READ_SCHEMA_H
#define DECODER_READ_SCHEMA_H

#include "cltrace/api/api.h"
#include "decoder/read/chunks.h"

/* A function with what decoding asks about it on every call. */
struct signature {
    const struct api_function *function; /* NULL for a line that makes no sense */
    uint16_t handles_by_value;           /* a bit for each parameter */
    uint16_t may_hold_handles;
    uint8_t errcode_position; /* API_NO_PARAM without one */
};

struct schema {
    VECTOR(struct signature) signatures;
    char *text; /* holds the names of unknown functions */
};

/* False, leaving the schema empty, if the trace's list of functions is lost. */
bool schema_load(struct schema *schema, struct chunk_index *index);
void schema_free(struct schema *schema);

static inline bool type_is_handle(unsigned type)
{
    return type == TYPE_HANDLE || type == TYPE_CREATED;
}

#endif
