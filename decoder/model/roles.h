/* What a function's parameters are for, worked out once from its shapes, so that models need no
 * list of functions and no walk over every parameter of every call. */
#ifndef DECODER_MODEL_ROLES_H
#define DECODER_MODEL_ROLES_H

#include "decoder/read/call.h"

struct roles {
    bool is_known;
    /* Sets of positions. */
    uint16_t handles_in;  /* by value, in arrays, or as a kernel argument */
    uint16_t created_out; /* besides the result */
    /* Positions, or API_NO_PARAM. */
    uint8_t query;     /* the answer */
    uint8_t wait_list; /* the events that it waits for */
    uint8_t blocking;
    uint8_t kernel;
};

/* A zeroed table fills itself in. Functions of a later release have no roles. */
typedef struct roles role_table[FN_COUNT + 1];

void roles_work_out(struct roles *roles, const struct api_function *function);

static inline const struct roles *roles_of(role_table table, const struct call *call)
{
    struct roles *roles = &table[call->function->id];
    if (!roles->is_known)
        roles_work_out(roles, call->function);
    return roles;
}

/* Removes the lowest position from a set that is not empty. */
static inline unsigned take_position(unsigned *positions)
{
    unsigned position = (unsigned)__builtin_ctz(*positions);
    *positions &= *positions - 1;
    return position;
}

/* Whether the call does not return until commands have finished. */
static inline bool call_blocks(const struct call *call, const struct roles *roles)
{
    return (call->function->traits & WAITS) ||
           (roles->blocking != API_NO_PARAM && call->args[roles->blocking].word);
}

/* API_NO_PARAM if it has none of that name. */
unsigned param_named(const struct api_function *function, const char *name);

#endif
