/* How the reader unpacks a `packed_times` note. */
#include <string.h>

#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

enum { AFTER_COMMAND = 10, QUEUED = 1001 };

static void write_trace(uint64_t shift, bool is_consecutive, const char *times)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *first = begin_stream(built, 1);
    struct test_stream *second = begin_stream(built, 2);
    put_note(second, NOTE_packed_times,
             ITEMS(NUMBER(AFTER_COMMAND), NUMBER(QUEUED), NUMBER(shift), NUMBER(is_consecutive),
                   TEXT(times)));
    put_call(first, FN_clFlush, WORDS(1), 0);
    end_trace(built);
}

static void expect_times(struct trace *trace, const uint64_t *expected)
{
    struct event event;
    assert_true(trace_next(trace, &event));
    assert_int_equal(event.note->kind, NOTE_command_times);
    for (unsigned i = 0; i < FIELD_COUNT_command_times; i++)
        assert_int_equal(event.note->fields[i].number, expected[i]);
}

static void each_command_gets_a_note_before_anything_later(void **state)
{
    (void)state;
    write_trace(5, true,
                "\x01\x02\x03\x04"
                "\x80\x01\x05\x06\x07");
    assert_string_equal(outline_of_file(),
                        "note:command_times@2 note:command_times@2 +clFlush -clFlush");
    struct trace *trace = open_test_trace();
    expect_times(trace, WORDS(11, QUEUED + 32, 64, 96, 128));
    expect_times(trace, WORDS(12, QUEUED + 32 + 128 * 32, 160, 192, 224));
    trace_close(trace);
}

static void numbers_can_skip_and_go_back(void **state)
{
    (void)state;
    write_trace(0, false,
                "\x03\x01\x02\x03\x04"
                "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x01\x05\x06\x07");
    struct trace *trace = open_test_trace();
    expect_times(trace, WORDS(13, QUEUED + 1, 2, 3, 4));
    expect_times(trace, WORDS(12, QUEUED + 2, 5, 6, 7));
    trace_close(trace);
}

static void expect_damage(uint64_t shift, bool is_consecutive, const char *times)
{
    write_trace(shift, is_consecutive, times);
    const char *events = outline_of_file();
    assert_non_null(strstr(events, "gap:damaged"));
    assert_null(strstr(events, "note:"));
}

static void half_a_command_or_a_wild_shift_is_damage(void **state)
{
    (void)state;
    expect_damage(0, true, "\x01\x02\x03");
    expect_damage(0, true, "\x01\x02\x03\x84");
    expect_damage(0, false, "\x01\x02\x03\x04");
    expect_damage(64, true, "\x01\x02\x03\x04");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_command_gets_a_note_before_anything_later),
        cmocka_unit_test(numbers_can_skip_and_go_back),
        cmocka_unit_test(half_a_command_or_a_wild_shift_is_damage),
    };
    return RUN_TESTS(tests);
}
