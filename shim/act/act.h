/* Whatever the shim does to a call besides recording it. A function that no act wants pays
 * nothing for them. */
#ifndef SHIM_ACT_ACT_H
#define SHIM_ACT_ACT_H

#include "shim/entry/call.h"

struct act {
    /* Reads the act's settings, once. False switches it off. NULL for one that is always on. */
    bool (*set_up)(void);
    bool (*wants)(const struct api_function *function);
    /* Runs once the entry is recorded, and calls call_proceed once or not at all. */
    void (*around)(struct call *call);
};

enum act_id {
#define ACT(name) ACT_##name,
#define RECORDER ACT_recorder,
#include "shim/act/acts.def"
#undef ACT
#undef RECORDER
    ACT_COUNT
};

#define ACT(name) extern const struct act act_##name;
#define RECORDER
#include "shim/act/acts.def"
#undef ACT
#undef RECORDER

extern const struct act *const acts[ACT_COUNT];

/* The `set_up` of an act that only asks the driver questions. */
bool act_may_query(void);

void acts_set_up(void);
uint32_t acts_wanting(const struct api_function *function);

/* Goes on to the next act, and in the end to the driver. */
void call_proceed(struct call *call);

#endif
