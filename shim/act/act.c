#include "shim/act/act.h"

#include "shim/settings.h"

const struct act *const acts[ACT_COUNT] = {
#define ACT(name) &act_##name,
#define RECORDER NULL,
#include "shim/act/acts.def"
#undef ACT
#undef RECORDER
};

static bool is_on[ACT_COUNT];

bool act_may_query(void)
{
    return settings.queries;
}

void acts_set_up(void)
{
    for (size_t i = 0; i < ACT_COUNT; i++)
        is_on[i] = acts[i] && (!acts[i]->set_up || acts[i]->set_up());
}

uint32_t acts_wanting(const struct api_function *function)
{
    uint32_t wanting = 0;
    for (size_t i = 0; i < ACT_COUNT; i++) {
        if (acts[i] && is_on[i] && acts[i]->wants(function))
            wanting |= 1U << i;
    }
    return wanting;
}
