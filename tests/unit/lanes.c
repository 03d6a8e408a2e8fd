#include "decoder/timeline/lanes.h"

#include "tests/unit/support/unit.h"

static size_t place(struct lanes *lanes, uint64_t start, uint64_t end)
{
    return lanes_place(lanes, (struct interval){start, end});
}

static void late_commands_share_a_lane_with_those_that_they_do_not_overlap(void **state)
{
    (void)state;
    enum { ROUNDS = 20, A_ROUND = 4000 };
    struct lanes lanes = {0};
    for (uint64_t first = 0; first < ROUNDS * A_ROUND; first += A_ROUND)
        for (uint64_t thread = 0; thread < 4; thread++)
            for (uint64_t at = first + thread; at < first + A_ROUND; at += 4)
                assert_int_equal(place(&lanes, 10 * at, 10 * at + 10), 0);
    assert_in_range(lanes.list.items[0].recent.count, 1, ROUNDS * A_ROUND / 4);
    assert_int_equal(place(&lanes, 5, 6), 1);
    lanes_free(&lanes);
}

static void overlapping_commands_get_lanes_up_to_the_limit(void **state)
{
    (void)state;
    struct lanes lanes = {0};
    assert_int_equal(place(&lanes, 100, 200), 0);
    assert_int_equal(place(&lanes, 50, 101), 1);
    assert_int_equal(place(&lanes, 199, 300), 1);
    assert_int_equal(place(&lanes, 0, 400), 2);
    for (size_t i = 0; i < MOST_LANES; i++)
        assert_int_equal(place(&lanes, 500, 600), i);
    assert_int_equal(place(&lanes, 500, 600), MOST_LANES - 1);
    lanes_free(&lanes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_commands_share_a_lane_with_those_that_they_do_not_overlap),
        cmocka_unit_test(overlapping_commands_get_lanes_up_to_the_limit),
    };
    return RUN_TESTS(tests);
}
