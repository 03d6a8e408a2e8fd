#include <stdlib.h>

#include "decoder/api/value_types.h"

struct constant {
    enum api_group group;
    struct value_type type;
    uint64_t value;
    const char *name;
};

/* Only 32-bit constants are ever negative. */
#define AS_PASSED(value) ((int64_t)(value) < 0 ? (uint32_t)(value) : (uint64_t)(value))

static struct constant constants[] = {
#define CONSTANT(group, name, value) {GROUP_##group, {0}, AS_PASSED(value), #name},
#define KEY(group, name, value, type) {GROUP_##group, VALUE_##type, (value), #name},
#include "cltrace/api/constants.def"
#undef KEY
#undef CONSTANT
};

/* Where each group starts in `constants`, once they are sorted. */
static uint16_t group_starts[GROUP_COUNT + 1];

static int compare_constants(const void *left, const void *right)
{
    const struct constant *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* Every query is looked up while it is read, and a binary search took a sixth of that time. */
static const struct constant **find_slot(enum api_group group, uint64_t value)
{
    enum { SLOT_BITS = 12, SLOT_COUNT = 1 << SLOT_BITS };
    _Static_assert(COUNT_OF(constants) < SLOT_COUNT / 2, "the table stays sparse");
    static const struct constant *slots[SLOT_COUNT];
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t slot = (size_t)((value ^ (uint64_t)group << 32) * golden_ratio >> (64 - SLOT_BITS));
    while (slots[slot] && (slots[slot]->value != value || slots[slot]->group != group))
        slot = (slot + 1) % SLOT_COUNT;
    return &slots[slot];
}

__attribute__((constructor)) static void sort_constants(void)
{
    qsort(constants, COUNT_OF(constants), sizeof *constants, compare_constants);
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        *find_slot(constants[i].group, constants[i].value) = &constants[i];
        group_starts[constants[i].group + 1]++;
    }
    for (size_t group = 0; group < GROUP_COUNT; group++)
        group_starts[group + 1] += group_starts[group];
}

static const struct constant *find_constant(enum api_group group, uint64_t value)
{
    return *find_slot(group, value);
}

const char *constant_name_in_any_group(uint64_t value)
{
    /* Below this, values are bits and small codes that mean something else in each group. */
    const uint64_t first_registered = 0x900;
    for (size_t i = 0; i < COUNT_OF(constants) && value >= first_registered; i++) {
        if (constants[i].value == value && constants[i].type.layout != LAYOUT_UNKNOWN)
            return constants[i].name;
    }
    return NULL;
}

const char *constant_name(enum api_group group, uint64_t value)
{
    /* A negative constant may arrive extended either way. */
    if (group == GROUP_build_status || group == GROUP_command_execution_status)
        value = (uint32_t)value;
    const struct constant *constant = find_constant(group, value);
    if (constant)
        return constant->name;
    return group == GROUP_command_execution_status ? status_name((int32_t)value) : NULL;
}

const char *take_flag_name(enum api_group group, uint64_t *flags)
{
    if (!*flags || group >= GROUP_COUNT)
        return NULL;
    /* The whole comes first, so that CL_DEVICE_TYPE_ALL is not taken apart. */
    const struct constant *part = find_constant(group, *flags);
    for (size_t i = group_starts[group]; !part && i < group_starts[group + 1]; i++) {
        if (constants[i].value && (*flags & constants[i].value) == constants[i].value)
            part = &constants[i];
    }
    if (!part)
        return NULL;
    *flags &= ~part->value;
    return part->name;
}

struct value_type query_type(enum api_group group, uint64_t name)
{
    const struct constant *constant = find_constant(group, name);
    return constant ? constant->type : (struct value_type){.layout = LAYOUT_UNKNOWN};
}
