#include "decoder/diagnose/diagnose.h"

#include <stdlib.h>

#include "decoder/diagnose/rule.h"
#include "decoder/output/ending_text.h"

static const struct rule *const rules[] = {
#define RULE(name) &name##_rule,
#include "decoder/diagnose/rules.def"
#undef RULE
};

enum { RULE_COUNT = COUNT_OF(rules) };
_Static_assert(RULE_COUNT < 64, "a set of rules is one word");

struct pass {
    struct diagnosis diagnosis;
    void *memories[RULE_COUNT];
    uint64_t interested[FN_COUNT + 1]; /* 0 until a function's first call */
};

static uint64_t rules_that_want(const struct api_function *function, const struct roles *roles)
{
    uint64_t set = 0;
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (rules[i]->call &&
            (!rules[i]->wants || (function->id != FN_UNKNOWN && rules[i]->wants(function, roles))))
            set |= 1ULL << i;
    return set;
}

static void show_call(struct pass *pass, const struct call *call)
{
    uint64_t *interested = &pass->interested[call->function->id];
    if (!*interested)
        *interested = rules_that_want(call->function, roles_of(pass->diagnosis.state.roles, call));
    for (uint64_t rest = *interested; rest; rest &= rest - 1) {
        int i = __builtin_ctzll(rest);
        rules[i]->call(&pass->diagnosis, pass->memories[i], call);
    }
}

static void show_event(struct pass *pass, const struct event *event)
{
    if (event->kind == EVENT_END && call_is_programs(event->call))
        show_call(pass, event->call);
    state_observe(&pass->diagnosis.state, event);
    if (event->kind == EVENT_NOTE || event->kind == EVENT_GAP)
        for (size_t i = 0; i < RULE_COUNT; i++)
            if (rules[i]->event)
                rules[i]->event(&pass->diagnosis, pass->memories[i], event);
}

static struct pass *pass_open(struct trace *trace)
{
    struct pass *pass = allocate(1, sizeof *pass);
    state_init(&pass->diagnosis.state, trace);
    word_map_init(&pass->diagnosis.groups_by_key);
    pass->diagnosis.symbols = symbols_open(trace);
    pass->diagnosis.arch = trace_header(trace)->arch;
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (rules[i]->memory_size)
            pass->memories[i] = allocate(1, rules[i]->memory_size);
    return pass;
}

static void pass_close(struct pass *pass)
{
    struct diagnosis *diagnosis = &pass->diagnosis;
    for (size_t i = 0; i < RULE_COUNT; i++)
        free(pass->memories[i]);
    for (size_t i = 0; i < diagnosis->groups.count; i++)
        free(diagnosis->groups.items[i]);
    free(diagnosis->groups.items);
    word_map_free(&diagnosis->groups_by_key);
    text_lines_free(&diagnosis->words);
    symbols_close(diagnosis->symbols);
    state_free(&diagnosis->state);
    free(pass);
}

char *diagnose_trace(struct trace *trace, struct findings *findings)
{
    struct pass *pass = pass_open(trace);
    struct diagnosis *diagnosis = &pass->diagnosis;
    for (struct event event; trace_next(trace, &event);)
        show_event(pass, &event);
    state_conclude(&diagnosis->state);
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (rules[i]->conclude)
            rules[i]->conclude(diagnosis, pass->memories[i]);
    groups_conclude(diagnosis);
    findings_take(findings, &diagnosis->findings, trace_path(trace));
    findings_sort(findings);

    struct writer *ending = writer_open_memory();
    write_ending(ending, &diagnosis->state.ending);
    pass_close(pass);
    return writer_close_to_text(ending);
}
