/* Any file is safe to open, and what is lost is said. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/read/read_limits.h"
#include "decoder/write/chunk_output.h"
#include "decoder/write/compact.h"
#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

#define FLUSH "+clFlush -clFlush"
#define WHOLE FLUSH " " FLUSH " " FLUSH

static void assert_warned(const char *words)
{
    if (!strstr(last_warnings(), words) || !strstr(last_warnings(), TRACE_FILE))
        fail_msg("no warning with '%s' in: %s", words, last_warnings());
}

static void assert_refused(const char *words)
{
    assert_string_equal(outline_of_file(), "refused");
    assert_warned(words);
}

/* Returns where the schema ends. */
static size_t write_three_blocks(void)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    size_t schema_end = (size_t)ftell(built->file);
    struct test_stream *stream = begin_stream(built, 1);
    for (int i = 0; i < 3; i++) {
        if (i > 0)
            seal_block(stream);
        put_call(stream, FN_clFlush, WORDS(1), 0);
    }
    end_trace(built);
    return schema_end;
}

static void what_is_no_trace_is_refused_by_name(void **state)
{
    (void)state;
    remove(TRACE_FILE);
    assert_refused("No such file");
    assert_int_equal(mkdir(TRACE_FILE, 0700), 0);
    assert_refused("directory");
    remove(TRACE_FILE);
    assert_int_equal(mkfifo(TRACE_FILE, 0600), 0);
    assert_refused("pipe");
    save_test_file("", 0);
    assert_refused("empty");
    save_test_file("#!/bin/sh\n", 10);
    assert_refused("not a cltrace trace");

    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    built->header.version = TRACE_VERSION + 1;
    end_trace(built);
    assert_refused("install a newer cltrace");
}

static void a_cut_at_any_byte_is_reported(void **state)
{
    (void)state;
    size_t schema_end = write_three_blocks();
    size_t size;
    free(load_test_file(&size));
    while (size-- > 0) {
        /* The middle of the schema and of the slot is the same all through. */
        if (size > 256 && size % 61 &&
            (size + 64 < schema_end || size - schema_end - 256 < TEST_BLOCK_SIZE - 512))
            continue;
        assert_int_equal(truncate(TRACE_FILE, (off_t)size), 0);
        const char *events = outline_of_file();
        assert_warned(size ? "truncated" : "empty");
        assert_non_null(
            strstr(events, size < sizeof(struct trace_header) ? "refused" : "gap:truncated"));
    }
}

static void a_flipped_bit_never_loses_a_call_silently(void **state)
{
    (void)state;
    size_t schema_end = write_three_blocks();
    assert_int_equal(compact_trace(TRACE_FILE, NULL), COMPACT_DONE);
    size_t size;
    uint8_t *bytes = load_test_file(&size);
    for (size_t bit = 0; bit < size * 8; bit++) {
        if (bit / 8 == sizeof(struct trace_header) + 64)
            bit = schema_end * 8;
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        save_test_file(bytes, size);
        const char *events = outline_of_file();
        if (strcmp(events, WHOLE) != 0)
            assert_warned("cltrace: ");
        assert_true(bit / 8 < offsetof(struct trace_header, header_size) || strstr(events, FLUSH));
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    free(bytes);
}

static void a_slot_that_lost_its_header_is_reported(void **state)
{
    (void)state;
    size_t schema_end = write_three_blocks();
    size_t size;
    uint8_t *bytes = load_test_file(&size);
    bytes[schema_end] ^= 1;
    save_test_file(bytes, size);
    assert_string_equal(outline_of_file(), FLUSH " " FLUSH " gap:damaged:0");
    free(bytes);
}

static void a_gap_has_its_cause_and_count_and_hides_the_ends_of_open_calls(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_enter(stream, FN_clFinish, WORDS(1), NO_ITEMS);
    seal_block(stream);
    put_return(stream, FN_clFinish, 0, NO_ITEMS);
    put_call(stream, FN_clFlush, WORDS(1), 0);
    put_enter(stream, FN_clFinish, WORDS(1), NO_ITEMS);
    drop_block(stream);
    put_call(stream, FN_clFlush, WORDS(1), 0);
    put_return(stream, FN_clFinish, 0, NO_ITEMS);
    put_call(stream, FN_clFlush, WORDS(1), 0);

    built->header.write_error = WRITE_DISK_FULL;
    publish_trace(built);
    assert_string_equal(outline_of_file(),
                        "+clFinish gap:not-written:2 -clFinish:lost " FLUSH " " FLUSH);
    assert_warned("2 calls are missing on thread 1 after call 1: the disk was full");
    built->header.write_error = WRITE_OK;
    built->header.ring_size = 8;
    end_trace(built);
    assert_non_null(strstr(outline_of_file(), "gap:max-size:2"));
    assert_warned("CLTRACE_MAX_SIZE");
}

static void what_a_kill_leaves_behind_is_no_loss(void **state)
{
    (void)state;
    static const uint8_t hole[64];
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_call(stream, FN_clFlush, WORDS(1), 0);
    write_compressed_chunk(built->file, (struct chunk_header){.type = CHUNK_BLOCK, .raw_size = 64},
                           api_schema);
    fseek(built->file, -16, SEEK_CUR);
    fwrite(hole, sizeof hole, 1, built->file);
    struct test_stream before_sealing = *stream;
    seal_block(stream);
    *stream = before_sealing;
    /* Two threads have taken numbers and no more, and a third is yet to be counted. */
    built->header.stream_count += 2;
    put_call(begin_stream(built, 2), FN_clFlush, WORDS(1), 0);
    built->header.stream_count = 1;
    end_trace(built);
    assert_string_equal(outline_of_file(), FLUSH " +clFlush@2 -clFlush@2");
    assert_string_equal(last_warnings(), "");
}

static void a_file_that_shrinks_while_open_gives_a_gap(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_call(stream, FN_clFinish, WORDS(1), 0);
    seal_block(stream);
    put_call(stream, FN_clFlush, WORDS(1), 0);
    fseek(built->file, CHUNK_MAX_SIZE, SEEK_CUR);
    put_blob(built, "far", 3);
    end_trace(built);
    struct trace *trace = open_test_trace();
    assert_int_equal(truncate(TRACE_FILE, 0), 0);
    assert_string_equal(outline(trace), "gap:damaged:1 " FLUSH);
    trace_close(trace);
}

static void sizes_past_the_limits_are_refused(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_enter(stream, FN_clCreateKernel, WORDS(1, 2),
              ITEMS({1, NULL, TRACE_MAX_CONTENT_SIZE + 1, CODING_BLOB, 7}));
    write_slot(built->file, READ_MAX_STREAMS, (struct slot_state){0}, "", 0);
    end_trace(built);
    assert_string_equal(outline_of_file(),
                        "+clCreateKernel gap:damaged:0 -clCreateKernel:unfinished");
    assert_warned("large values, the first of 268435457 bytes, are left out");
    assert_warned("65536 streams");
}

static void a_word_or_series_that_the_block_lacks_is_damage(void **state)
{
    (void)state;
    const uint8_t result_at_distance_1[] = {0x81, 0, CODING_END};
    const uint8_t unknown_series[] = {
        2, FIELD_SERIES_COUNT << FIELD_CODING_BITS | FIELD_CODING_SERIES, 0};
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_call(stream, FN_clFlush, WORDS(FAR_DELTA), 0);
    seal_block(stream);
    put_call(stream, FN_clFlush, WORDS(1), 0);
    memcpy(stream->records_end - 2, result_at_distance_1, sizeof result_at_distance_1);
    stream->records_end++;
    seal_block(stream);
    put_note(stream, NOTE_command, NO_ITEMS);
    memcpy(stream->records_end - 1, unknown_series, sizeof unknown_series);
    stream->records_end += 2;
    end_trace(built);
    assert_string_equal(outline_of_file(),
                        FLUSH " +clFlush gap:damaged:0 -clFlush:lost gap:damaged:0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_no_trace_is_refused_by_name),
        cmocka_unit_test(a_cut_at_any_byte_is_reported),
        cmocka_unit_test(a_flipped_bit_never_loses_a_call_silently),
        cmocka_unit_test(a_slot_that_lost_its_header_is_reported),
        cmocka_unit_test(a_gap_has_its_cause_and_count_and_hides_the_ends_of_open_calls),
        cmocka_unit_test(what_a_kill_leaves_behind_is_no_loss),
        cmocka_unit_test(a_file_that_shrinks_while_open_gives_a_gap),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
        cmocka_unit_test(a_word_or_series_that_the_block_lacks_is_damage),
    };
    return RUN_TESTS(tests);
}
