/* What recording a function takes, worked out once from its row of the API table. */
#ifndef SHIM_ENTRY_PLAN_H
#define SHIM_ENTRY_PLAN_H

#include "cltrace/api/api.h"

struct pointer_plan {
    uint8_t position;
    uint8_t count;       /* the parameter that counts its units, if any */
    uint8_t actual;      /* the output that says how many were written, if any */
    uint8_t actual_size; /* in bytes */
    uint16_t unit;       /* in bytes; 0 where the size takes a walk to find */
    bool is_status;      /* so it is written when the call fails too */
};

struct plan {
    uint32_t acts;                    /* a bit for each act that wants the function; 0 for most */
    uint8_t errcode, event, blocking; /* these parameters, or API_NO_PARAM */
    bool is_hidden_by_pause;
    uint8_t input_count;
    uint8_t output_count;
    struct pointer_plan pointers[API_MAX_PARAMS]; /* inputs, then outputs */
};

extern struct plan plans[FN_COUNT];

void plans_build(void);

#endif
