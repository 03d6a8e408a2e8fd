/* What runs in the child of a trial: the plan's variables, and the OpenCL library. */
#ifndef DECODER_REPLAY_MACHINE_H
#define DECODER_REPLAY_MACHINE_H

#include "cltrace/api/invoke.h"
#include "decoder/replay/trial.h"

struct machine {
    const struct plan *plan;
    struct outcome *outcome;
    api_entry entries[FN_COUNT]; /* NULL for what the library does not export */
    uint64_t *values;
    uint8_t *answer;
    VECTOR(void *) scratch; /* what the current call's arguments point to */
    int32_t status;
    bool zeroes_buffers;
    const char *platform_name;
    uintptr_t platform, device; /* those chosen; 0 until needed */
    uintptr_t properties[3];
};

/* These come from the system's own file. */
_Noreturn void machine_give_up(const struct machine *machine, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Aligned to a page, for free(). NULL if there is too little. */
void *machine_allocate(size_t size);

void machine_run(struct machine *machine, const step_list *steps);

/* A call of the replay's own, for a function that returns a status. */
int32_t machine_ask(const struct machine *machine, enum function_id id, const uint64_t *words);
#define MACHINE_ASK(machine, name, ...) \
    machine_ask(machine, FN_##name, (const uint64_t[]){__VA_ARGS__})

/* retarget.c: sends a plan to the platform that was asked for. */
void retarget_arguments(struct machine *machine, const struct plan_step *step, uint64_t *words);
/* The handle that is to stand for one that a query gave, or left NULL. */
uint64_t retarget_answer(struct machine *machine, enum handle_kind kind, uint64_t answer);

#endif
