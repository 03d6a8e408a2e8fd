#include "cltrace/settings.h"
#include "tests/unit/support/unit.h"

static uint64_t size_of(const char *text)
{
    uint64_t size = 0;
    assert_true(setting_parse_size(text, &size));
    return size;
}

static void sizes_are_read_as_people_type_them(void **state)
{
    (void)state;
    assert_int_equal(size_of("1048576"), 1 << 20);
    assert_int_equal(size_of("50M"), 50 << 20);
    assert_int_equal(size_of(" 2 GiB\r\n"), UINT64_C(2) << 30);
}

static void malformed_and_overflowing_sizes_are_refused(void **state)
{
    static const char *const texts[] = {"", "M", "-1", "1.5G", "5 parsecs", "999999999999G"};
    uint64_t size = 0;
    (void)state;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_false(setting_parse_size(texts[i], &size));
}

static void switches_take_words_in_any_case(void **state)
{
    bool on = false;
    (void)state;
    assert_true(setting_parse_switch("Yes\r", &on) && on);
    assert_true(setting_parse_switch(" OFF", &on) && !on);
    assert_false(setting_parse_switch("10", &on));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_as_people_type_them),
        cmocka_unit_test(malformed_and_overflowing_sizes_are_refused),
        cmocka_unit_test(switches_take_words_in_any_case),
    };
    return RUN_TESTS(tests);
}
