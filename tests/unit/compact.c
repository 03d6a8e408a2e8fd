#include "decoder/write/compact.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

static const struct run_end killed = {-1, "SIGKILL", true, "last words", 10};

static struct test_trace *begin_trace_with_a_gap(void)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    built->header.ring_size = 8;
    put_call(stream, FN_clFlush, WORDS(1), 0);
    drop_block(stream);
    put_enter(stream, FN_clFinish, WORDS(1), NO_ITEMS);
    stream = begin_stream(built, 2);
    put_note(stream, NOTE_thread_end, NO_ITEMS);
    seal_block(stream);
    publish_trace(built);
    return built;
}

static void assert_left_alone(enum compact_result expected)
{
    size_t size;
    size_t size_after;
    uint8_t *before = load_test_file(&size);
    assert_int_equal(compact_trace(TRACE_FILE, &killed), expected);
    uint8_t *after = load_test_file(&size_after);
    assert_int_equal(size, size_after);
    assert_memory_equal(before, after, size);
    glob_t leftovers;
    assert_int_equal(glob(".cltrace-*", 0, NULL, &leftovers), GLOB_NOMATCH);
    free(before);
    free(after);
}

static void it_shrinks_the_file_keeps_gaps_and_adds_the_end(void **state)
{
    (void)state;
    struct stat before;
    struct stat after;
    end_trace(begin_trace_with_a_gap());
    stat(TRACE_FILE, &before);
    assert_int_equal(compact_trace(TRACE_FILE, &killed), COMPACT_DONE);
    stat(TRACE_FILE, &after);
    assert_true(after.st_size < before.st_size - TEST_BLOCK_SIZE * 3 / 2);
    assert_int_equal(after.st_mode & 0777, 0600);
    assert_string_equal(
        outline_of_file(),
        "gap:max-size:1 +clFinish note:thread_end@2 note:run_end -clFinish:unfinished");

    struct trace *trace = open_test_trace();
    struct event event;
    do
        assert_true(trace_next(trace, &event));
    while (event.kind != EVENT_NOTE || event.thread != 0);
    struct note *note = note_copy(event.note);
    trace_close(trace);
    assert_true((int64_t)note->fields[FIELD_run_end_status].number == -1);
    assert_true(note->fields[FIELD_run_end_timed_out].number);
    assert_string_equal(note->fields[FIELD_run_end_signal].text, "SIGKILL");
    assert_string_equal(note->fields[FIELD_run_end_stderr_tail].text, "last words");
    free(note);
}

static void a_trace_still_being_written_is_left_alone(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace_with_a_gap();
    assert_int_equal(flock(fileno(built->file), LOCK_EX), 0);
    assert_left_alone(COMPACT_STILL_WRITTEN);
    end_trace(built);
}

static void a_truncated_trace_is_left_alone(void **state)
{
    (void)state;
    end_trace(begin_trace_with_a_gap());
    assert_int_equal(truncate(TRACE_FILE, TEST_BLOCK_SIZE * 2), 0);
    assert_left_alone(COMPACT_FAILED);
}

static void a_failed_write_leaves_the_original(void **state)
{
    (void)state;
    end_trace(begin_trace_with_a_gap());
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    assert_left_alone(COMPACT_FAILED);
    setrlimit(RLIMIT_FSIZE, &usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_shrinks_the_file_keeps_gaps_and_adds_the_end),
        cmocka_unit_test(a_trace_still_being_written_is_left_alone),
        cmocka_unit_test(a_truncated_trace_is_left_alone),
        cmocka_unit_test(a_failed_write_leaves_the_original),
    };
    return RUN_TESTS(tests);
}
