#include "decoder/diff/steps.h"

#include <stdlib.h>

#include "decoder/support/map.h"

struct contested {
    uint32_t description;
    UT_hash_handle hh;
};

/* One of two paired steps. */
struct half {
    struct digest *digest;
    uint32_t number;
    const struct form *form;
    const uint32_t *values, *mentions, *mentions_end;
};

static struct half half_of(const struct comparison *comparison, unsigned side, uint32_t number)
{
    struct digest *digest = &comparison->diff->sides[side];
    const struct step *step = &digest->steps.items[number];
    const uint32_t *mentions = step_mentions(digest, step);
    return (struct half){digest,     number,
                         step->form, digest->words.items + step->words,
                         mentions,   mentions + step->form->mention_count};
}

static struct object *object_of(const struct half *half, uint32_t mention)
{
    return &half->digest->objects.items[mentioned_object(mention)];
}

static bool is_output(const struct half *half, uint32_t mention)
{
    return half->form->sets.outputs >> mentioned_position(mention) & 1;
}

static bool is_contested(const struct comparison *comparison, const struct object *object)
{
    struct contested *found;
    HASH_FIND(hh, comparison->contested, &object->description, sizeof object->description, found);
    return found;
}

void contest_outputs(struct comparison *comparison, unsigned side, uint32_t step)
{
    struct half half = half_of(comparison, side, step);
    for (const uint32_t *mention = half.mentions; mention < half.mentions_end; mention++) {
        const struct object *object = object_of(&half, *mention);
        if (is_output(&half, *mention) && object->description &&
            !is_contested(comparison, object)) {
            struct contested *entry = allocate(1, sizeof *entry);
            entry->description = object->description;
            HASH_ADD(hh, comparison->contested, description, sizeof entry->description, entry);
        }
    }
}

void forget_contested(struct comparison *comparison)
{
    MAP_FREE(comparison->contested);
}

/* Makes them partners if both are free. True if they are partners then. */
static bool make_partners(const struct half *a, uint32_t in_a, const struct half *b, uint32_t in_b)
{
    struct object *first = object_of(a, in_a), *second = object_of(b, in_b);
    if (first->partner == NONE && second->partner == NONE) {
        first->partner = mentioned_object(in_b);
        second->partner = mentioned_object(in_a);
    }
    return first->partner == mentioned_object(in_b);
}

void pair_outputs(struct comparison *comparison, uint32_t a_step, uint32_t b_step)
{
    struct half a = half_of(comparison, 0, a_step), b = half_of(comparison, 1, b_step);
    const uint32_t *in_a = a.mentions, *in_b = b.mentions;
    while (in_a < a.mentions_end && !is_output(&a, *in_a))
        in_a++;
    while (in_b < b.mentions_end && !is_output(&b, *in_b))
        in_b++;
    /* In lists of platforms or devices of two lengths, a place says nothing. */
    if (a.mentions_end - in_a != b.mentions_end - in_b)
        return;
    for (; in_a < a.mentions_end; in_a++, in_b++)
        if (is_output(&a, *in_a) && !is_contested(comparison, object_of(&a, *in_a)))
            make_partners(&a, *in_a, &b, *in_b);
}

static struct difference pair_of(const struct half *a, const struct half *b, enum aspect aspect,
                                 uint32_t positions)
{
    return (struct difference){.aspect = aspect,
                               .steps = {a->number, b->number, NONE, NONE},
                               .place = a->number,
                               .positions = positions,
                               .count = 1};
}

static void note(struct comparison *comparison, const struct half *a, const struct half *b,
                 enum aspect aspect, uint32_t positions, uint64_t likeness)
{
    struct difference difference = pair_of(a, b, aspect, positions);
    bool is_answer = aspect == ASPECT_OUTPUTS || aspect == ASPECT_DEVICE_ANSWER;
    tally_add(&comparison->tally, &difference, likeness,
              is_answer && a->form->form_flags & FORM_ASKS_SIZE);
}

/* Also hashes the texts that differ: two changed programs are two differences. */
static uint32_t differing_values(const struct half *a, const struct half *b, uint64_t *texts)
{
    const struct position_sets *in_a = &a->form->sets, *in_b = &b->form->sets;
    const uint32_t *a_value = a->values, *b_value = b->values;
    uint32_t positions = 0;
    for (uint32_t valued = in_a->valued | in_b->valued; valued; valued &= valued - 1) {
        uint32_t bit = valued & (0 - valued);
        uint64_t first = in_a->valued & bit ? *a_value++ : UINT64_MAX;
        uint64_t second = in_b->valued & bit ? *b_value++ : UINT64_MAX;
        if (first == second)
            continue;
        positions |= bit;
        if (in_a->texts & bit)
            *texts = mix(mix(*texts, first), second);
    }
    return positions & ~(in_a->fitted & in_b->fitted);
}

static void compare_objects(struct comparison *comparison, const struct half *a, uint32_t in_a,
                            const struct half *b, uint32_t in_b)
{
    if (is_output(a, in_a))
        return;
    const struct object *first = object_of(a, in_a), *second = object_of(b, in_b);
    if (first->partner == mentioned_object(in_b))
        return;
    /* Where a creation had no pair, only an object that was made alike can take its place. */
    bool are_unlike = first->description != second->description &&
                      (is_contested(comparison, first) || is_contested(comparison, second));
    if (!are_unlike && make_partners(a, in_a, b, in_b))
        return;
    struct difference difference = pair_of(a, b, ASPECT_OBJECT, 1U << mentioned_position(in_a));
    difference.objects[0] = first->handle;
    difference.objects[1] = second->handle;
    if (first->partner != NONE)
        difference.partner = b->digest->objects.items[first->partner].handle;
    uint32_t subject = first->description ? first->description : mentioned_object(in_a);
    tally_add(&comparison->tally, &difference, mix(mix(1, subject), second->description), false);
}

/* Returns the positions at which one step has more objects than the other. */
static uint32_t compare_mentions(struct comparison *comparison, const struct half *a,
                                 const struct half *b, bool after_gap)
{
    const uint32_t *in_a = a->mentions, *in_b = b->mentions;
    uint32_t uneven = 0;
    while (in_a < a->mentions_end || in_b < b->mentions_end) {
        unsigned first = in_a < a->mentions_end ? mentioned_position(*in_a) : POSITIONS;
        unsigned second = in_b < b->mentions_end ? mentioned_position(*in_b) : POSITIONS;
        if (first != second)
            uneven |= 1U << (first < second ? first : second);
        else if (!after_gap)
            compare_objects(comparison, a, *in_a, b, *in_b);
        in_a += first <= second;
        in_b += second <= first;
    }
    return uneven;
}

static bool same_control(const struct half *a, const struct half *b)
{
    enum trace_arch first = a->digest->arch, second = b->digest->arch;
    bool both_x86 = (first == ARCH_X86_64 || first == ARCH_I386) &&
                    (second == ARCH_X86_64 || second == ARCH_I386);
    if (first == second || both_x86)
        return a->form->control_before == b->form->control_before;
    return fp_unmasked(first, a->form->control_before) ==
           fp_unmasked(second, b->form->control_before);
}

static void compare_fp_effects(struct comparison *comparison, const struct half *a,
                               const struct half *b)
{
    const struct form *first = a->form, *second = b->form;
    uint64_t a_change = first->control_before ^ first->control_after;
    uint64_t b_change = second->control_before ^ second->control_after;
    if (a_change != b_change && first->control_after != second->control_after)
        note(comparison, a, b, ASPECT_FP_CHANGED, 0, mix(mix(first->key, a_change), b_change));
    /* A flag that was already set hides whether the call raised it again. */
    unsigned only_a = first->raised & ~(unsigned)second->flagged;
    unsigned only_b = second->raised & ~(unsigned)first->flagged;
    if (only_a || only_b)
        note(comparison, a, b, ASPECT_FP_RAISED, 0, mix(first->key, only_a << 8 | only_b));
}

static void compare_outputs(struct comparison *comparison, const struct half *a,
                            const struct half *b, uint32_t positions)
{
    /* The size and the answer of one question about one object are one difference. */
    uint64_t subject = a->form->mention_count && !is_output(a, *a->mentions) ? *a->mentions : 0;
    if (a->form->form_flags & FORM_ASKS_DEVICE)
        note(comparison, a, b, ASPECT_DEVICE_ANSWER, positions, mix(a->form->key, subject));
    else
        note(comparison, a, b, ASPECT_OUTPUTS, positions, a->form->key);
}

/* Nearly all that follows from wrong data is wrong too, so only the first of it is shown. */
static void compare_data(struct comparison *comparison, const struct half *a, const struct half *b)
{
    const struct datum *found[2];
    if (!data_differ((const struct data *[]){&a->digest->data, &b->digest->data},
                     (const uint32_t[]){a->number, b->number}, found))
        return;
    struct difference difference =
        pair_of(a, b, found[0]->kernel ? ASPECT_KERNEL_OUTPUT : ASPECT_READ_BACK, 0);
    memcpy(difference.data, found, sizeof found);
    tally_add(&comparison->tally, &difference, 0, false);
}

void compare_steps(struct comparison *comparison, uint32_t a_step, uint32_t b_step, bool after_gap)
{
    struct half a = half_of(comparison, 0, a_step), b = half_of(comparison, 1, b_step);
    const struct form *first = a.form, *second = b.form;
    if (!(first->form_flags & FORM_IN_CALLBACK) && !same_control(&a, &b))
        note(comparison, &a, &b, ASPECT_FP_ON_ENTRY, 0,
             mix(mix(1, first->control_before), second->control_before));

    uint64_t texts = 0;
    uint32_t positions = differing_values(&a, &b, &texts);
    positions |= compare_mentions(comparison, &a, &b, after_gap);
    uint32_t pointers = first->sets.pointed ^ second->sets.pointed;
    uint32_t inputs = (positions & ~first->sets.outputs) | pointers;
    uint32_t outputs = positions & first->sets.outputs & ~pointers;
    if (inputs)
        note(comparison, &a, &b, ASPECT_ARGUMENTS, inputs,
             mix(mix(first->site, (uint64_t)first->key << 32 | inputs), texts));

    if (first->outcome != second->outcome || first->status != second->status ||
        first->fault != second->fault) {
        uint64_t statuses = (uint64_t)(uint32_t)first->status << 32 | (uint32_t)second->status;
        note(comparison, &a, &b, ASPECT_STATUS, 0,
             mix(mix(first->key, statuses), (unsigned)first->outcome << 8 | second->outcome));
    } else if (first->outcome == CALL_RETURNED) {
        if (outputs)
            compare_outputs(comparison, &a, &b, outputs);
        compare_data(comparison, &a, &b);
        compare_fp_effects(comparison, &a, &b);
    }
}
