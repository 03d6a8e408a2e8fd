#include "decoder/diff/tally.h"

#include <stdlib.h>

#include "decoder/support/map.h"

/* Unlike traces can differ in more ways than anyone reads; past this they are only counted. */
enum { MAX_GROUPS = 100000 };

struct group {
    uint64_t likeness;
    bool weak;
    struct difference first;
    UT_hash_handle hh;
};

static struct group *find_group(struct tally *tally, enum aspect aspect, uint64_t likeness)
{
    struct group *group = tally->recent[aspect];
    if (!group || group->likeness != likeness)
        HASH_FIND(hh, tally->groups, &likeness, sizeof likeness, group);
    return tally->recent[aspect] = group;
}

void tally_add(struct tally *tally, const struct difference *difference, uint64_t likeness,
               bool weak)
{
    likeness = mix(likeness, difference->aspect);
    struct group *group = find_group(tally, difference->aspect, likeness);
    if (group && weak != group->weak) {
        if (!weak)
            group->first = *difference;
        group->weak = false;
    } else if (group) {
        uint64_t count = group->first.count + difference->count;
        if (difference->place < group->first.place)
            group->first = *difference;
        group->first.count = count;
    } else if (HASH_COUNT(tally->groups) < MAX_GROUPS) {
        group = allocate(1, sizeof *group);
        *group = (struct group){.likeness = likeness, .weak = weak, .first = *difference};
        HASH_ADD(hh, tally->groups, likeness, sizeof likeness, group);
    } else {
        tally->omitted++;
    }
}

static int order_differences(const void *first, const void *second)
{
    const struct difference *pair[] = {first, second};
    uint64_t ranks[2];
    for (int i = 0; i < 2; i++) {
        /* B's extra calls come before the step of A that is their place. */
        bool is_inserted = is_unpaired(pair[i]) && pair[i]->side;
        ranks[i] = (uint64_t)(pair[i]->aspect == ASPECT_DEVICE_ANSWER) << 48 |
                   (uint64_t)pair[i]->place << 8 | (is_inserted ? 0 : pair[i]->aspect + 1);
    }
    if (ranks[0] != ranks[1])
        return ranks[0] < ranks[1] ? -1 : 1;
    return (pair[0]->steps[0] > pair[1]->steps[0]) - (pair[0]->steps[0] < pair[1]->steps[0]);
}

void tally_finish(struct tally *tally, struct diff *diff, size_t limit)
{
    difference_list all = {0};
    for (const struct group *group = tally->groups; group; group = group->hh.next)
        *VECTOR_PUSH(all) = group->first;
    MAP_FREE(tally->groups);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, order_differences);
    size_t kept[2] = {0};
    for (size_t i = 0; i < all.count; i++)
        if (kept[all.items[i].aspect == ASPECT_DEVICE_ANSWER]++ < limit)
            *VECTOR_PUSH(diff->differences) = all.items[i];
    diff->omitted = tally->omitted + all.count - diff->differences.count;
    free(all.items);
}
