#include "tests/mock/samples.h"

#include <string.h>

static const struct sample samples[] = {
    {GROUP_none, 0x7654, NULL, ""},
#define CONSTANT(group, name, value) {GROUP_##group, (uint64_t)(value), #name, ""},
#define KEY(group, name, value, type) {GROUP_##group, (value), #name, #type},
#include "cltrace/api/constants.def"
};

const struct sample *last_constant(enum api_group group, const char *type)
{
    const struct sample *sample = &samples[COUNT_OF(samples) - 1];
    while (sample > samples &&
           (sample->group != group || (type && strcmp(sample->type, type) != 0)))
        sample--;
    return sample;
}
