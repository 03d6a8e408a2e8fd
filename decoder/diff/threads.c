#include "decoder/diff/threads.h"

#include <stdlib.h>

#include "decoder/diff/strands.h"

enum { SKETCH_BINS = 96, MAX_SKETCH_PAIRS = 1 << 18 };

/* A strand that has no match yet. */
struct single {
    uint64_t signature;
    uint32_t strand; /* NONE once it is taken */
};

struct matcher {
    struct comparison *comparison;
    const struct digest *sides;
    VECTOR(struct single) singles[2];
    VECTOR(struct match) matches;
};

enum trait {
    BY_KEYS = 1 << 0,
    BY_INPUTS = 1 << 1,
    BY_OUTCOMES = 1 << 2,
    BY_OBJECTS = 1 << 3,
    ONLY_UNIQUE = 1 << 4,
};

static const struct strand *strand_of(const struct matcher *matcher, unsigned side, size_t single)
{
    return &matcher->sides[side].strands.items[matcher->singles[side].items[single].strand];
}

/* The step's objects, named alike on both sides where they have partners. */
static uint64_t known_objects(const struct digest *digest, unsigned side, const struct step *step)
{
    const uint32_t *mentions = step_mentions(digest, step);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < step->form->mention_count; i++) {
        uint32_t object = mentioned_object(mentions[i]);
        uint32_t partner = digest->objects.items[object].partner;
        if (partner != NONE)
            hash = mix(hash, side ? partner : object);
    }
    return hash;
}

static uint64_t signature_of(const struct matcher *matcher, unsigned side, size_t single,
                             unsigned traits)
{
    const struct digest *digest = &matcher->sides[side];
    const struct strand *strand = strand_of(matcher, side, single);
    uint64_t hash = mix(strand->is_callback, traits & BY_KEYS ? strand->keys : 0);
    hash = mix(hash, traits & BY_INPUTS ? strand->inputs : 0);
    hash = mix(hash, traits & BY_OUTCOMES ? strand->calls : 0);
    if (traits & BY_OBJECTS)
        for (uint32_t step = strand->first; step != NONE; step = digest->steps.items[step].next)
            hash = mix(hash, known_objects(digest, side, &digest->steps.items[step]));
    return hash;
}

static int order_singles(const void *first, const void *second)
{
    const struct single *a = first, *b = second;
    if (a->signature != b->signature)
        return a->signature < b->signature ? -1 : 1;
    return (a->strand > b->strand) - (a->strand < b->strand);
}

static void take(struct matcher *matcher, size_t a, size_t b)
{
    uint32_t *first = &matcher->singles[0].items[a].strand;
    uint32_t *second = &matcher->singles[1].items[b].strand;
    *VECTOR_PUSH(matcher->matches) = (struct match){{*first, *second}};
    *first = *second = NONE;
}

static void end_round(struct matcher *matcher)
{
    for (unsigned side = 0; side < 2; side++) {
        __auto_type singles = &matcher->singles[side];
        size_t kept = 0;
        for (size_t i = 0; i < singles->count; i++)
            if (singles->items[i].strand != NONE)
                singles->items[kept++] = singles->items[i];
        singles->count = kept;
    }
    compare_strands(matcher->comparison, matcher->matches.items, matcher->matches.count);
    matcher->matches.count = 0;
}

static bool has_singles(const struct matcher *matcher)
{
    return matcher->singles[0].count && matcher->singles[1].count;
}

static size_t count_alike(const struct matcher *matcher, unsigned side, size_t from,
                          uint64_t signature)
{
    size_t end = from;
    while (end < matcher->singles[side].count &&
           matcher->singles[side].items[end].signature == signature)
        end++;
    return end - from;
}

/* Strands with equal traits are matched in order of appearance. */
static void match_equal(struct matcher *matcher, unsigned traits)
{
    if (!has_singles(matcher))
        return;
    for (unsigned side = 0; side < 2; side++) {
        __auto_type singles = &matcher->singles[side];
        for (size_t i = 0; i < singles->count; i++)
            singles->items[i].signature = signature_of(matcher, side, i, traits);
        qsort(singles->items, singles->count, sizeof *singles->items, order_singles);
    }
    for (size_t a = 0, b = 0; a < matcher->singles[0].count && b < matcher->singles[1].count;) {
        uint64_t first = matcher->singles[0].items[a].signature;
        uint64_t second = matcher->singles[1].items[b].signature;
        size_t in_a = count_alike(matcher, 0, a, first < second ? first : second);
        size_t in_b = count_alike(matcher, 1, b, first < second ? first : second);
        if (!(traits & ONLY_UNIQUE) || (in_a == 1 && in_b == 1))
            for (size_t i = 0; i < in_a && i < in_b; i++)
                take(matcher, a + i, b + i);
        a += in_a;
        b += in_b;
    }
    end_round(matcher);
}

/* How often a strand has each kind of call, of inputs and of objects, in a third of the bins each.
 */
struct sketch {
    uint32_t bins[SKETCH_BINS];
    bool is_callback;
};

static struct sketch sketch_of(const struct matcher *matcher, unsigned side, size_t single)
{
    const struct digest *digest = &matcher->sides[side];
    const struct strand *strand = strand_of(matcher, side, single);
    struct sketch sketch = {.is_callback = strand->is_callback};
    const size_t third = SKETCH_BINS / 3;
    for (uint32_t number = strand->first; number != NONE;) {
        const struct step *step = &digest->steps.items[number];
        sketch.bins[step->form->key % third]++;
        sketch.bins[third + step_inputs(digest, step) % third]++;
        sketch.bins[2 * third + mix(known_objects(digest, side, step), step->form->key) % third]++;
        number = step->next;
    }
    return sketch;
}

/* From 0 to 1. Shared kinds count as much as shared amounts, since a run may have been cut short.
 */
static double similarity(const struct sketch *a, const struct sketch *b)
{
    uint64_t shared = 0, all = 0, shared_kinds = 0, all_kinds = 0;
    for (size_t i = 0; i < SKETCH_BINS; i++) {
        shared += a->bins[i] < b->bins[i] ? a->bins[i] : b->bins[i];
        all += a->bins[i] < b->bins[i] ? b->bins[i] : a->bins[i];
        shared_kinds += a->bins[i] && b->bins[i];
        all_kinds += a->bins[i] || b->bins[i];
    }
    if (a->is_callback != b->is_callback)
        return 0;
    return ((double)shared / (double)all + (double)shared_kinds / (double)all_kinds) / 2;
}

/* Whether the first strand of this side is more like the other's first than like any other. */
static bool prefers_first(const struct matcher *matcher, unsigned side)
{
    if (matcher->singles[!side].count == 1)
        return true;
    struct sketch own = sketch_of(matcher, side, 0), other = sketch_of(matcher, !side, 0);
    double best = similarity(&own, &other);
    for (size_t i = 1; i < matcher->singles[!side].count; i++) {
        if (strand_of(matcher, !side, i)->is_callback)
            continue;
        other = sketch_of(matcher, !side, i);
        if (similarity(&own, &other) >= best)
            return false;
    }
    return true;
}

/* The first thread usually makes the objects that the others use. */
static void match_first(struct matcher *matcher)
{
    if (!has_singles(matcher))
        return;
    uint64_t first = signature_of(matcher, 0, 0, BY_INPUTS);
    bool is_same = first == signature_of(matcher, 1, 0, BY_INPUTS);
    bool has_double = false;
    for (size_t i = 1; i < matcher->singles[0].count; i++)
        has_double |= signature_of(matcher, 0, i, BY_INPUTS) == first;
    if (!has_double && (is_same || (prefers_first(matcher, 0) && prefers_first(matcher, 1))))
        take(matcher, 0, 0);
    end_round(matcher);
}

struct candidate {
    double similarity;
    uint32_t a, b;
};

static int order_candidates(const void *first, const void *second)
{
    const struct candidate *x = first, *y = second;
    if (x->similarity != y->similarity)
        return x->similarity > y->similarity ? -1 : 1;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

static void match_similar(struct matcher *matcher)
{
    size_t a_count = matcher->singles[0].count, b_count = matcher->singles[1].count;
    struct sketch *sketches = allocate(b_count, sizeof *sketches);
    struct candidate *candidates = allocate(a_count * b_count, sizeof *candidates);
    for (uint32_t b = 0; b < b_count; b++)
        sketches[b] = sketch_of(matcher, 1, b);
    for (uint32_t a = 0; a < a_count; a++) {
        struct sketch sketch = sketch_of(matcher, 0, a);
        for (uint32_t b = 0; b < b_count; b++)
            candidates[a * b_count + b] =
                (struct candidate){similarity(&sketch, &sketches[b]), a, b};
    }
    qsort(candidates, a_count * b_count, sizeof *candidates, order_candidates);
    for (size_t i = 0; i < a_count * b_count && candidates[i].similarity > 0; i++)
        if (matcher->singles[0].items[candidates[i].a].strand != NONE &&
            matcher->singles[1].items[candidates[i].b].strand != NONE)
            take(matcher, candidates[i].a, candidates[i].b);
    free(candidates);
    free(sketches);
    end_round(matcher);
}

/* A pool hands its jobs to whichever thread is free. Where the threads that are left made the same
 * calls in all but shared them out differently, nothing differs, and they are dropped. */
static void drop_pool(struct matcher *matcher)
{
    uint64_t calls[2] = {0}, shares[2] = {0};
    for (unsigned side = 0; side < 2; side++) {
        for (size_t i = 0; i < matcher->singles[side].count; i++) {
            const struct strand *strand = strand_of(matcher, side, i);
            calls[side] += strand->is_callback ? 0 : strand->calls;
            shares[side] += strand->is_callback ? 0 : mix(1, strand->calls);
        }
    }
    if (calls[0] != calls[1] || shares[0] == shares[1])
        return;
    if (!matcher->singles[0].items[0].strand && !matcher->singles[1].items[0].strand &&
        strand_of(matcher, 0, 0)->calls == strand_of(matcher, 1, 0)->calls)
        take(matcher, 0, 0);
    for (unsigned side = 0; side < 2; side++)
        for (size_t i = 0; i < matcher->singles[side].count; i++)
            if (matcher->singles[side].items[i].strand != NONE &&
                !strand_of(matcher, side, i)->is_callback)
                matcher->singles[side].items[i].strand = NONE;
    end_round(matcher);
}

static bool are_few(const struct matcher *matcher)
{
    return (uint64_t)matcher->singles[0].count * matcher->singles[1].count <= MAX_SKETCH_PAIRS;
}

void compare_threads(struct comparison *comparison)
{
    struct matcher matcher = {.comparison = comparison, .sides = comparison->diff->sides};
    for (unsigned side = 0; side < 2; side++)
        for (uint32_t i = 0; i < matcher.sides[side].strands.count; i++)
            *VECTOR_PUSH(matcher.singles[side]) = (struct single){0, i};

    drop_pool(&matcher);
    match_first(&matcher);
    drop_pool(&matcher);
    match_equal(&matcher, BY_INPUTS | ONLY_UNIQUE);
    match_equal(&matcher, BY_INPUTS | BY_OUTCOMES | BY_OBJECTS | ONLY_UNIQUE);
    match_equal(&matcher, BY_INPUTS | BY_OUTCOMES | BY_OBJECTS);
    match_equal(&matcher, BY_KEYS | BY_OBJECTS | ONLY_UNIQUE);
    if (!are_few(&matcher)) {
        match_equal(&matcher, BY_INPUTS);
        match_equal(&matcher, BY_KEYS);
    }
    if (has_singles(&matcher) && are_few(&matcher))
        match_similar(&matcher);
    match_equal(&matcher, 0);

    for (unsigned side = 0; side < 2; side++) {
        for (size_t i = 0; i < matcher.singles[side].count; i++)
            leave_strand(comparison, side, matcher.singles[side].items[i].strand);
        free(matcher.singles[side].items);
    }
    free(matcher.matches.items);
}
