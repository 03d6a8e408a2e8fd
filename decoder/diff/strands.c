#include "decoder/diff/strands.h"

#include <stdlib.h>

#include "decoder/diff/align.h"

/* Steps of one strand with no gap among them. */
struct stretch {
    uint32_t first, count;
    bool cut_short; /* by a gap, or by the end of the run */
    bool meets_gap;
};

/* Two stretches and their alignment. Those after a gap are aligned from their ends. */
struct section {
    struct stretch stretches[2];
    bool after_gap;
    struct alignment alignment;
};

typedef VECTOR(struct section) section_list;

static uint32_t skip_steps(const struct digest *digest, uint32_t step, uint32_t count)
{
    while (count--)
        step = digest->steps.items[step].next;
    return step;
}

static struct sequence gather_items(const struct digest *digest, struct stretch stretch,
                                    bool backwards)
{
    struct item *items = allocate(stretch.count + 1, sizeof *items);
    for (uint32_t i = 0, number = stretch.first; i < stretch.count; i++) {
        const struct step *step = &digest->steps.items[number];
        items[backwards ? stretch.count - 1 - i : i] =
            (struct item){step->form->key, step_inputs(digest, step)};
        number = step->next;
    }
    return (struct sequence){items, stretch.count, stretch.cut_short};
}

static struct alignment turn_round(struct alignment backwards, uint32_t a_count, uint32_t b_count)
{
    struct alignment forwards = {0};
    for (size_t i = backwards.pairings.count; i--;) {
        struct pairing pairing = backwards.pairings.items[i];
        alignment_append(&forwards,
                         (struct pairing){a_count - pairing.a - pairing.count,
                                          b_count - pairing.b - pairing.count, pairing.count});
    }
    free(backwards.pairings.items);
    return forwards;
}

static void align_section(const struct diff *diff, struct section *section, uint32_t effort)
{
    struct sequence a = gather_items(&diff->sides[0], section->stretches[0], section->after_gap);
    struct sequence b = gather_items(&diff->sides[1], section->stretches[1], section->after_gap);
    section->alignment = align(a, b, effort);
    if (section->after_gap)
        section->alignment = turn_round(section->alignment, a.count, b.count);
    free((void *)a.items);
    free((void *)b.items);
}

/* The strand's steps from `start` up to `end`, which are numbers of steps in the whole trace. */
static struct stretch stretch_within(const struct digest *digest, const struct strand *strand,
                                     uint32_t start, uint32_t end)
{
    struct stretch stretch = {strand->first, strand->count, false, false};
    for (; stretch.count && stretch.first < start; stretch.count--)
        stretch.first = digest->steps.items[stretch.first].next;
    if (strand->last >= end) {
        stretch.count = 0;
        for (uint32_t step = stretch.first; step < end; step = digest->steps.items[step].next)
            stretch.count++;
    }
    return stretch;
}

static struct section head_section(const struct diff *diff, const struct strand *const strands[2])
{
    struct section head = {0};
    for (unsigned side = 0; side < 2; side++) {
        const struct digest *digest = &diff->sides[side];
        struct stretch *stretch = &head.stretches[side];
        *stretch = stretch_within(digest, strands[side], 0, digest->gap_start);
        stretch->meets_gap = digest->gap_start != NONE;
        stretch->cut_short = stretch->meets_gap || digest_was_cut_short(digest);
    }
    return head;
}

/* Ends the head at its last pair, and gives what follows to a section of its own. */
static struct section split_tail(struct diff *diff, struct section *head,
                                 const struct strand *const strands[2])
{
    struct section tail = {.after_gap = true};
    size_t pairings = head->alignment.pairings.count;
    struct pairing last =
        pairings ? head->alignment.pairings.items[pairings - 1] : (struct pairing){0};
    head->stretches[0].count = last.a + last.count;
    head->stretches[1].count = last.b + last.count;
    for (unsigned side = 0; side < 2; side++) {
        const struct digest *digest = &diff->sides[side];
        struct stretch *stretch = &tail.stretches[side];
        bool has_gap = digest->gap_end != NONE;
        uint32_t compared = head->stretches[side].count;
        uint32_t start =
            has_gap ? digest->gap_end : skip_steps(digest, strands[side]->first, compared);
        *stretch = stretch_within(digest, strands[side], start, NONE);
        stretch->cut_short = stretch->meets_gap = has_gap;
        head->stretches[side].cut_short = head->stretches[side].meets_gap = false;
        diff->uncompared[side] += strands[side]->count - compared - stretch->count;
    }
    return tail;
}

static void add_sections(struct diff *diff, section_list *sections, struct match match)
{
    const struct strand *const strands[2] = {&diff->sides[0].strands.items[match.strands[0]],
                                             &diff->sides[1].strands.items[match.strands[1]]};
    /* Thousands of threads share the effort that one would get. */
    uint32_t effort =
        (uint32_t)((uint64_t)ALIGN_FULL_EFFORT * strands[0]->count / diff->sides[0].steps.count);
    struct section head = head_section(diff, strands);
    bool has_gap = head.stretches[0].meets_gap || head.stretches[1].meets_gap;
    if (!has_gap && strands[0]->inputs == strands[1]->inputs &&
        strands[0]->count == strands[1]->count)
        alignment_append(&head.alignment, (struct pairing){0, 0, strands[0]->count});
    else
        align_section(diff, &head, effort);
    if (has_gap) {
        struct section tail = split_tail(diff, &head, strands);
        align_section(diff, &tail, effort);
        *VECTOR_PUSH(*sections) = head;
        *VECTOR_PUSH(*sections) = tail;
    } else {
        *VECTOR_PUSH(*sections) = head;
    }
}

static void note_unpaired(struct comparison *comparison, unsigned side, struct stretch run,
                          uint32_t place, enum aspect aspect)
{
    const struct digest *digest = &comparison->diff->sides[side];
    struct difference difference = {.aspect = aspect,
                                    .side = side,
                                    .steps = {NONE, NONE, NONE, NONE},
                                    .place = place,
                                    .length = run.count,
                                    .count = run.count};
    uint64_t likeness = side + 1;
    for (uint32_t i = 0, step = run.first; i < run.count; i++) {
        if (i < DIFFERENCE_STEPS)
            difference.steps[i] = step;
        if (aspect == ASPECT_UNPAIRED)
            likeness = mix(likeness, digest->steps.items[step].form->key);
        step = digest->steps.items[step].next;
    }
    tally_add(&comparison->tally, &difference, likeness, false);
}

enum pass { PASS_CONTEST, PASS_PAIR, PASS_COMPARE };

struct walk {
    struct comparison *comparison;
    const struct section *section;
    enum pass pass;
    uint32_t steps[2], passed[2];
    uint32_t place;
};

static void pass_unpaired(struct walk *walk, unsigned side, uint32_t until, bool is_first,
                          bool is_last)
{
    struct diff *diff = walk->comparison->diff;
    const struct stretch *other = &walk->section->stretches[!side];
    struct stretch run = {.first = walk->steps[side], .count = until - walk->passed[side]};
    for (; walk->passed[side] < until; walk->passed[side]++) {
        if (walk->pass == PASS_CONTEST)
            contest_outputs(walk->comparison, side, walk->steps[side]);
        walk->steps[side] = diff->sides[side].steps.items[walk->steps[side]].next;
    }
    if (walk->pass != PASS_COMPARE || !run.count)
        return;
    if (walk->section->after_gap && is_first)
        diff->uncompared[side] += run.count;
    else
        note_unpaired(walk->comparison, side, run, side ? walk->place : run.first,
                      is_last && other->cut_short && !other->meets_gap ? ASPECT_UNREACHED
                                                                       : ASPECT_UNPAIRED);
}

static void pass_pairs(struct walk *walk, uint32_t count)
{
    const struct digest *sides = walk->comparison->diff->sides;
    for (uint32_t i = 0; i < count; i++) {
        const struct step *a = &sides[0].steps.items[walk->steps[0]];
        if (walk->pass == PASS_COMPARE)
            compare_steps(walk->comparison, walk->steps[0], walk->steps[1],
                          walk->section->after_gap);
        else if (walk->pass == PASS_PAIR && a->form->form_flags & FORM_GIVES_OBJECTS)
            pair_outputs(walk->comparison, walk->steps[0], walk->steps[1]);
        walk->place = walk->steps[0] + 1;
        walk->steps[0] = a->next;
        walk->steps[1] = sides[1].steps.items[walk->steps[1]].next;
    }
    walk->passed[0] += count;
    walk->passed[1] += count;
}

static void walk_section(struct comparison *comparison, const struct section *section,
                         enum pass pass)
{
    const struct stretch *a = &section->stretches[0], *b = &section->stretches[1];
    struct walk walk = {comparison, section, pass, {a->first, b->first}, {0, 0}, a->first};
    size_t count = section->alignment.pairings.count;
    for (size_t i = 0; i <= count; i++) {
        struct pairing pairing = i < count ? section->alignment.pairings.items[i]
                                           : (struct pairing){a->count, b->count, 0};
        if (pass == PASS_CONTEST && pairing.count == a->count && pairing.count == b->count)
            return;
        /* Where each has calls of its own, A's are shown first. */
        if (pairing.a > walk.passed[0])
            walk.place = walk.steps[0] + 1;
        pass_unpaired(&walk, 0, pairing.a, i == 0, i == count);
        pass_unpaired(&walk, 1, pairing.b, i == 0, i == count);
        pass_pairs(&walk, pairing.count);
    }
}

void compare_strands(struct comparison *comparison, const struct match *matches, size_t count)
{
    section_list sections = {0};
    for (size_t i = 0; i < count; i++)
        add_sections(comparison->diff, &sections, matches[i]);
    for (enum pass pass = PASS_CONTEST; pass <= PASS_COMPARE; pass++)
        for (size_t i = 0; i < sections.count; i++)
            walk_section(comparison, &sections.items[i], pass);
    for (size_t i = 0; i < sections.count; i++)
        free(sections.items[i].alignment.pairings.items);
    free(sections.items);
}

void leave_strand(struct comparison *comparison, unsigned side, uint32_t number)
{
    struct diff *diff = comparison->diff;
    const struct strand *strand = &diff->sides[side].strands.items[number];
    const struct digest *other = &diff->sides[!side];
    if (other->gap_start != NONE)
        diff->uncompared[side] += strand->count;
    else
        note_unpaired(
            comparison, side, (struct stretch){.first = strand->first, .count = strand->count},
            strand->first, digest_was_cut_short(other) ? ASPECT_UNREACHED : ASPECT_UNPAIRED);
}
