/* What a rule is, and what it works with. A new one is a file under rules/, a row in rules.def and
 * its id in findings.def. Rules reason from evidence, never from a program's or driver's name. */
#ifndef DECODER_DIAGNOSE_RULE_H
#define DECODER_DIAGNOSE_RULE_H

#include <inttypes.h>

#include "decoder/diagnose/finding.h"
#include "decoder/model/constants.h"
#include "decoder/model/state.h"
#include "decoder/symbols/symbols.h"

/* The calls that one finding stands for. */
struct group {
    struct finding *finding;
    struct call_mark first;
    uint64_t count, last_index;
    uint64_t later_calls[FINDING_MOST_CALLS - 1];
    bool is_cause;         /* the finding says why these calls failed or never returned */
    bool has_failed;       /* they returned an error */
    bool is_probe;         /* healthy programs fail in this way to learn what a driver can do */
    struct group *follows; /* the earlier failure that led to this one */
};

struct diagnosis {
    struct state state;
    struct symbols *symbols;
    enum trace_arch arch;
    struct findings findings;
    VECTOR(struct group *) groups;
    struct word_map groups_by_key;
    uint64_t group_counts[FINDING_KIND_COUNT];
    uint64_t explained_call;
    struct group *explanation;                /* of that call; may be NULL */
    const struct group *failure_before_crash; /* gave the NULL that a crashing call was passed */
    bool end_is_explained;
    text_lines words; /* see words.h */
};

struct rule {
    size_t memory_size; /* of what the rule keeps between events; it starts zeroed */
    /* Whether `call` is for it. Without this, it gets every one. */
    bool (*wants)(const struct api_function *function, const struct roles *roles);
    /* One of the program's calls has ended, or never will. The state does not show its end yet. */
    void (*call)(struct diagnosis *diagnosis, void *memory, const struct call *call);
    /* A note or a gap, which the state already shows. */
    void (*event)(struct diagnosis *diagnosis, void *memory, const struct event *event);
    /* Also frees whatever `memory` points to. */
    void (*conclude)(struct diagnosis *diagnosis, void *memory);
};

#define RULE(name) extern const struct rule name##_rule;
#include "decoder/diagnose/rules.def"
#undef RULE

/* Counts the call among those of the same kind and keys. Returns a group only for the first, and
 * the caller then sets its finding. */
struct group *group_start(struct diagnosis *diagnosis, enum finding_kind kind,
                          const struct call *call, uint64_t key, uint64_t second_key);
/* The same for a finding that explains the call's failure, or its not returning. */
struct group *group_start_cause(struct diagnosis *diagnosis, enum finding_kind kind,
                                const struct call *call, uint64_t key, uint64_t second_key);
/* The first group that explains the call of this index and starts or ends with it, or NULL. */
struct group *group_explaining(const struct diagnosis *diagnosis, uint64_t index);
/* Gives each finding its calls and count. */
void groups_conclude(struct diagnosis *diagnosis);

static inline bool is_explained(const struct diagnosis *diagnosis, const struct call *call)
{
    return diagnosis->explained_call == call->index;
}

/* For a rule that reports the call's failure when it concludes. */
static inline void explain_without_group(struct diagnosis *diagnosis, const struct call *call)
{
    diagnosis->explained_call = call->index;
    diagnosis->explanation = NULL;
}

static inline void blame_for_end(struct diagnosis *diagnosis, struct finding *finding)
{
    finding->severity = SEVERITY_ERROR;
    finding->ended_run = diagnosis->end_is_explained = true;
}

static inline bool ended_cleanly(const struct diagnosis *diagnosis)
{
    return diagnosis->state.ending.how == ENDED_BY_EXIT && diagnosis->state.ending.status == 0;
}

#define REPORT(diagnosis, kind, severity, ...) \
    findings_add(&(diagnosis)->findings, FINDING_##kind, severity, __VA_ARGS__)

#endif
