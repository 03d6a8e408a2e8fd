/* A constant of each group, for tests to pass around. */
#ifndef TESTS_MOCK_SAMPLES_H
#define TESTS_MOCK_SAMPLES_H

#include "cltrace/api/api.h"

struct sample {
    enum api_group group;
    uint64_t value;
    const char *name;
    const char *type; /* as constants.def writes it; empty for one that is no key */
};

/* The group's last constant, or its last key of the given type. The last flag is the likeliest to
 * need 64 bits. Where there is none, the sample has no name. */
const struct sample *last_constant(enum api_group group, const char *type);

#endif
