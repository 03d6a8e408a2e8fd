/* What recording a function takes, worked out once from its row of the API table. */
#ifndef SHIM_ENTRY_PLAN_H
#define SHIM_ENTRY_PLAN_H

#include "shim/entry/layout.h"

struct plan {
    uint32_t acts;           /* a bit for each act that wants the function; 0 for most */
    uint8_t event, blocking; /* these parameters, or API_NO_PARAM */
    bool is_hidden_by_pause;
    struct layout layout;
};

extern struct plan plans[FN_COUNT];

void plans_build(void);

#endif
