#include "cltrace/hash.h"
#include "decoder/diagnose/rule.h"

/* Nobody reads more findings of one kind. A call that never returned is reported all the same. */
enum { MOST_GROUPS = 100 };

static struct group *count_call(struct diagnosis *diagnosis, enum finding_kind kind,
                                const struct call *call, uint64_t key, uint64_t second_key)
{
    bool is_unfinished = call->outcome == CALL_UNFINISHED;
    const uint64_t parts[] = {kind, call->outcome, call_failed(call), key, second_key};
    uint64_t hash = trace_hash(parts, sizeof parts);
    struct group *group = (struct group *)(uintptr_t)word_map_get(&diagnosis->groups_by_key, hash);
    if (!group) {
        if (diagnosis->group_counts[kind]++ >= MOST_GROUPS && !is_unfinished)
            return NULL;
        group = *VECTOR_PUSH(diagnosis->groups) = allocate(1, sizeof *group);
        group->first = mark_of(call);
        group->has_failed = call_failed(call);
        word_map_set(&diagnosis->groups_by_key, hash, (uintptr_t)group);
    } else if (group->count <= COUNT_OF(group->later_calls)) {
        group->later_calls[group->count - 1] = call->index;
    }
    group->count++;
    group->last_index = call->index;
    return group;
}

struct group *group_start(struct diagnosis *diagnosis, enum finding_kind kind,
                          const struct call *call, uint64_t key, uint64_t second_key)
{
    struct group *group = count_call(diagnosis, kind, call, key, second_key);
    return group && group->count == 1 ? group : NULL;
}

struct group *group_start_cause(struct diagnosis *diagnosis, enum finding_kind kind,
                                const struct call *call, uint64_t key, uint64_t second_key)
{
    struct group *group = count_call(diagnosis, kind, call, key, second_key);
    diagnosis->explained_call = call->index;
    diagnosis->explanation = group;
    if (group)
        group->is_cause = true;
    return group && group->count == 1 ? group : NULL;
}

struct group *group_explaining(const struct diagnosis *diagnosis, uint64_t index)
{
    for (size_t i = 0; i < diagnosis->groups.count; i++) {
        struct group *group = diagnosis->groups.items[i];
        if (group->is_cause && (group->first.index == index || group->last_index == index))
            return group;
    }
    return NULL;
}

void groups_conclude(struct diagnosis *diagnosis)
{
    uint64_t shown[FINDING_KIND_COUNT] = {0};
    for (size_t i = 0; i < diagnosis->groups.count; i++) {
        const struct group *group = diagnosis->groups.items[i];
        struct finding *finding = group->finding;
        finding->count = group->count;
        finding_add_call(finding, group->first.index);
        for (size_t later = 0; later < COUNT_OF(group->later_calls); later++)
            finding_add_call(finding, group->later_calls[later]);
        if (group->count > 1)
            finding_evidence(finding, "This happened %" PRIu64 " times, last in call %" PRIu64 ".",
                             group->count, group->last_index);
        if (++shown[finding->kind] == MOST_GROUPS &&
            diagnosis->group_counts[finding->kind] > MOST_GROUPS)
            finding_evidence(finding, "Later findings of this kind are left out.");
    }
}
