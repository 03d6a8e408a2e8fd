#include "decoder/diff/align.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/diff/meaning.h"
#include "tests/unit/support/unit.h"

typedef VECTOR(struct item) item_list;

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(mix(++*seed * 0x2545f4914f6cdd1dU, 7) % limit);
}

static void add(item_list *list, uint32_t key, uint32_t value)
{
    *VECTOR_PUSH(*list) = (struct item){key, (uint32_t)mix(mix(1, key), value)};
}

static void add_loop(item_list *list, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        add(list, i % 4, i);
}

struct score {
    uint32_t equal, changed, first_b;
    uint64_t work;
};

/* Aligns, checks that the result is an alignment at all, and empties both lists. */
static struct score score_of(item_list *a, item_list *b, bool a_cut_short, uint32_t effort)
{
    struct alignment alignment =
        align((struct sequence){a->items, (uint32_t)a->count, a_cut_short},
              (struct sequence){b->items, (uint32_t)b->count, false}, effort);
    struct score score = {.work = alignment.work};
    uint32_t in_a = 0, in_b = 0;
    for (size_t i = 0; i < alignment.pairings.count; i++) {
        struct pairing pairing = alignment.pairings.items[i];
        assert_true(pairing.count && pairing.a >= in_a && pairing.b >= in_b);
        assert_true(pairing.a + pairing.count <= a->count && pairing.b + pairing.count <= b->count);
        score.first_b = i ? score.first_b : pairing.b;
        for (in_a = pairing.a, in_b = pairing.b; in_a < pairing.a + pairing.count; in_a++, in_b++) {
            assert_true(a->items[in_a].key == b->items[in_b].key);
            *(a->items[in_a].content == b->items[in_b].content ? &score.equal : &score.changed) +=
                1;
        }
    }
    free(alignment.pairings.items);
    free(a->items);
    free(b->items);
    *a = *b = (item_list){0};
    return score;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

enum { SHORT = 24 };

static uint32_t edit_distance(const item_list *a, const item_list *b)
{
    uint32_t cost[SHORT + 1][SHORT + 1];
    for (uint32_t i = 0; i <= a->count; i++) {
        for (uint32_t j = 0; j <= b->count; j++) {
            cost[i][j] = i && j ? least(cost[i - 1][j], cost[i][j - 1]) + 1 : i + j;
            if (i && j && a->items[i - 1].key == b->items[j - 1].key)
                cost[i][j] = least(cost[i][j], cost[i - 1][j - 1] + (a->items[i - 1].content !=
                                                                     b->items[j - 1].content));
        }
    }
    return cost[a->count][b->count];
}

static void short_sequences_get_the_fewest_edits(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 4000; round++) {
        uint64_t seed = round << 32;
        item_list lists[2] = {0};
        /* Odd rounds have only substitutions to offer, even ones none. */
        for (int side = 0; side < 2; side++)
            for (uint32_t left = random_below(&seed, SHORT + 1); left; left--)
                add(&lists[side], round % 2 ? 0 : random_below(&seed, 4),
                    round % 2 ? random_below(&seed, 4) : 0);
        uint32_t fewest = edit_distance(&lists[0], &lists[1]);
        size_t items = lists[0].count + lists[1].count;
        struct score score = score_of(&lists[0], &lists[1], false, ALIGN_FULL_EFFORT);
        assert_int_equal(items - 2 * score.equal - score.changed, fewest);
    }
}

static void scattered_edits_cost_only_themselves(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round << 32;
        item_list a = {0}, b = {0};
        uint32_t kept = 0;
        add_loop(&a, 0, 5000);
        for (uint32_t i = 0; i < 5000; i++) {
            uint32_t edit = random_below(&seed, 60);
            if (edit == 0)
                add(&b, random_below(&seed, 6), ~i);
            if (edit != 1)
                add(&b, i % 4, edit == 2 ? ~i : i);
            kept += edit != 1 && edit != 2;
        }
        assert_int_equal(score_of(&a, &b, false, ALIGN_FULL_EFFORT).equal, kept);
    }
}

static void a_long_insertion_of_like_calls_is_stepped_over(void **state)
{
    item_list a = {0}, b = {0};
    (void)state;
    add_loop(&a, 0, 20000);
    add_loop(&b, 0, 10000);
    add_loop(&b, 500000, 600000);
    add_loop(&b, 10000, 20000);
    add(&b, 9, 9);
    assert_int_equal(score_of(&a, &b, false, ALIGN_FULL_EFFORT).equal, 20000);
}

static void a_loop_whose_values_all_differ_stays_paired_around_an_insertion(void **state)
{
    item_list a = {0}, b = {0};
    (void)state;
    add_loop(&a, 0, 200000);
    add_loop(&b, 1000000, 1150000);
    add(&b, 9, 9);
    add_loop(&b, 1150000, 1200000);
    assert_int_equal(score_of(&a, &b, false, 1 << 16).changed, 200000);
}

static void the_last_item_of_a_run_cut_short_pairs_with_the_nearest(void **state)
{
    item_list a = {0}, b = {0};
    (void)state;
    add(&a, 1, 5);
    add(&b, 1, 4);
    add_loop(&b, 0, 10);
    add(&b, 1, 5);
    struct score score = score_of(&a, &b, true, ALIGN_FULL_EFFORT);
    assert_int_equal(score.changed, 1);
    assert_int_equal(score.first_b, 0);
}

static void work_on_unlike_sequences_is_linear(void **state)
{
    enum { LENGTH = 200000, EFFORT = 1 << 16 };
    uint64_t seed = 0;
    (void)state;
    for (uint32_t shared_keys = 0; shared_keys <= 50; shared_keys += 25) {
        item_list a = {0}, b = {0};
        for (uint32_t i = 0; i < LENGTH; i++) {
            add(&a, random_below(&seed, 50), i % 3);
            add(&b, 50 - shared_keys + random_below(&seed, 50), i % 3);
        }
        assert_in_range(score_of(&a, &b, false, EFFORT).work, 1, EFFORT + 30 * LENGTH);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_sequences_get_the_fewest_edits),
        cmocka_unit_test(scattered_edits_cost_only_themselves),
        cmocka_unit_test(a_long_insertion_of_like_calls_is_stepped_over),
        cmocka_unit_test(a_loop_whose_values_all_differ_stays_paired_around_an_insertion),
        cmocka_unit_test(the_last_item_of_a_run_cut_short_pairs_with_the_nearest),
        cmocka_unit_test(work_on_unlike_sequences_is_linear),
    };
    return RUN_TESTS(tests);
}
