/* No finding of its own: when the program fails just after a failed call, that call's finding
 * becomes the error that ended the run. */
#include "decoder/diagnose/rule.h"

struct progress {
    uint64_t last_work;    /* a command or build that succeeded */
    uint64_t last_success; /* any call but a release */
    uint64_t last_launch;
};

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)diagnosis;
    struct progress *progress = memory;
    if (call_failed(call) || call->function->traits & RELEASES)
        return;
    progress->last_success = call->index;
    if (call->function->traits & (ENQUEUES | BUILDS))
        progress->last_work = call->index;
    if (call->function->id == FN_clEnqueueNDRangeKernel)
        progress->last_launch = call->index;
}

/* A transfer after a launch that failed only fetches wrong results. */
static uint64_t went_on_until(const struct progress *progress, const struct group *group)
{
    if (group->first.function->id == FN_clEnqueueNDRangeKernel)
        return progress->last_launch;
    return group->is_probe ? progress->last_success : progress->last_work;
}

static bool program_failed(const struct state *state)
{
    for (size_t i = 0; i < state->faults.all.count; i++)
        if (state->faults.all.items[i]->fate == FAULT_FATAL)
            return true;
    return state->ending.how == ENDED_BY_EXIT && state->ending.status != 0;
}

static bool is_likelier(const struct group *group, const struct group *other)
{
    if (group->is_probe != other->is_probe)
        return other->is_probe;
    return group->last_index > other->last_index;
}

static const struct group *last_failure(const struct diagnosis *diagnosis,
                                        const struct progress *progress)
{
    const struct group *last = NULL;
    for (size_t i = 0; i < diagnosis->groups.count; i++) {
        const struct group *group = diagnosis->groups.items[i];
        if (group->is_cause && group->has_failed &&
            group->last_index > went_on_until(progress, group) &&
            (!last || is_likelier(group, last)))
            last = group;
    }
    return last;
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    if (!program_failed(&diagnosis->state))
        return;
    bool has_crashed = diagnosis->end_is_explained;
    const struct group *root =
        has_crashed ? diagnosis->failure_before_crash : last_failure(diagnosis, memory);
    while (root && root->follows)
        root = root->follows;
    for (size_t i = 0; root && i < diagnosis->groups.count; i++) {
        const struct group *group = diagnosis->groups.items[i];
        if (group->is_cause && group->last_index == root->last_index) {
            blame_for_end(diagnosis, group->finding);
            group->finding->led_to_crash = has_crashed;
        }
    }
}

const struct rule giving_up_rule = {
    .memory_size = sizeof(struct progress), .call = on_call, .conclude = conclude};
