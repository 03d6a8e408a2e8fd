/* A trace whose writer still holds its lock. */
#include <string.h>
#include <sys/file.h>

#include "decoder/read/peek.h"
#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

static struct test_trace *begin_live_trace(void)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    assert_int_equal(flock(fileno(built->file), LOCK_EX), 0);
    publish_trace(built);
    return built;
}

static void a_follower_gets_each_record_once(void **state)
{
    (void)state;
    struct test_trace *built = begin_live_trace();
    struct trace *trace = trace_open(TRACE_FILE, TRACE_FOLLOW);
    assert_string_equal(outline(trace), "idle");

    struct test_stream *stream = begin_stream(built, 1);
    put_enter(stream, FN_clFinish, WORDS(1), NO_ITEMS);
    publish_trace(built);
    assert_string_equal(outline(trace), "+clFinish idle");
    assert_string_equal(outline(trace), "idle");

    put_return(stream, FN_clFinish, 0, NO_ITEMS);
    seal_block(stream);
    put_deltas(stream, FN_clCreateKernel, 3, WORDS(1, 2));
    publish_trace(built);
    assert_string_equal(outline(trace), "-clFinish idle");

    put_contents(stream, FN_clCreateKernel, NO_ITEMS);
    put_call(begin_stream(built, 2), FN_clFlush, WORDS(3), 0);
    end_trace(built);
    assert_string_equal(outline(trace),
                        "+clCreateKernel +clFlush@2 -clFlush@2 -clCreateKernel:unfinished");
    assert_false(trace_is_incomplete(trace));
    trace_close(trace);
}

static void a_follower_finds_a_block_that_fills_a_hole_late(void **state)
{
    (void)state;
    struct test_trace *built = begin_live_trace();
    struct test_stream *stream = begin_stream(built, 1);
    long hole = ftell(built->file);
    fseek(built->file, 1024, SEEK_CUR);
    put_blob(built, "after", 5);
    publish_trace(built);
    struct trace *trace = trace_open(TRACE_FILE, TRACE_FOLLOW);
    assert_string_equal(outline(trace), "idle");

    put_call(stream, FN_clFlush, WORDS(1), 0);
    fseek(built->file, hole, SEEK_SET);
    seal_block(stream);
    end_trace(built);
    assert_string_equal(outline(trace), "+clFlush -clFlush");
    trace_close(trace);
}

static void without_following_it_is_read_so_far(void **state)
{
    (void)state;
    struct test_trace *built = begin_live_trace();
    built->header.pid = 42;
    put_enter(begin_stream(built, 1), FN_clFinish, WORDS(1), NO_ITEMS);
    publish_trace(built);
    assert_string_equal(outline_of_file(), "+clFinish -clFinish:unfinished");
    assert_non_null(strstr(last_warnings(), "still running"));

    struct trace_header header;
    assert_true(trace_peek_header(TRACE_FILE, &header) && header.pid == 42);
    assert_true(trace_writer_lives(TRACE_FILE));
    end_trace(built);
    assert_false(trace_writer_lives(TRACE_FILE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_gets_each_record_once),
        cmocka_unit_test(a_follower_finds_a_block_that_fills_a_hole_late),
        cmocka_unit_test(without_following_it_is_read_so_far),
    };
    return RUN_TESTS(tests);
}
