/* What the reader makes of a whole trace. */
#include <stdlib.h>
#include <string.h>

#include "decoder/support/memory.h"
#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

enum { DEVICE = 0x1000, CONTEXT = 0x2000, MEM = 0x3000, KERNEL = 0x4000, POINTER = 0x9000 };

#define assert_handle(handle, kind_name, expected) \
    assert_int_equal((handle).kind * 1000 + (handle).number, KIND_##kind_name * 1000 + (expected))

static void streams_merge_by_time_and_calls_pair_by_thread(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *first = begin_stream(built, 1);
    struct test_stream *second = begin_stream(built, 2);
    put_enter(second, FN_clFinish, WORDS(1), NO_ITEMS);
    put_enter(first, FN_clFlush, WORDS(1), NO_ITEMS);
    seal_block(second);
    put_return(second, FN_clFinish, 0, NO_ITEMS);
    switch_to_thread(second, 1, 1);
    put_note(second, NOTE_fault, NO_ITEMS);
    put_note(second, 5000, ITEMS(NUMBER(1)));
    put_return(first, FN_clFlush, 0, NO_ITEMS);
    end_trace(built);
    assert_string_equal(outline_of_file(), "+clFinish@2 +clFlush -clFinish@2 note:fault -clFlush");
    assert_string_equal(last_warnings(), "");
}

static void calls_left_open_end_as_abandoned_or_unfinished(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *first = begin_stream(built, 1);
    struct test_stream *second = begin_stream(built, 2);
    put_enter(first, FN_clFinish, WORDS(1), NO_ITEMS);
    put_enter(first, FN_clFlush, WORDS(1), NO_ITEMS);
    put_note(first, NOTE_unwound, ITEMS(NUMBER(1)));
    put_enter(second, FN_clFlush, WORDS(1), NO_ITEMS);
    put_note(second, NOTE_thread_end, NO_ITEMS);
    switch_to_thread(second, 3, 0);
    put_enter(second, FN_clFlush, WORDS(1), NO_ITEMS);
    put_enter(first, FN_clRetainEvent, WORDS(2), NO_ITEMS);
    end_trace(built);
    assert_string_equal(outline_of_file(),
                        "+clFinish +clFlush note:unwound -clFlush:abandoned +clFlush@2 "
                        "note:thread_end@2 -clFlush:abandoned@2 +clFlush@3 +clRetainEvent "
                        "-clFinish:unfinished -clFlush:unfinished@3 -clRetainEvent:unfinished");
}

static void a_retained_call_keeps_its_parents_stack_and_fp_state(void **state)
{
    (void)state;
    const uint64_t frames[] = {0x11, 0x22};
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_enter(stream, FN_clFinish, WORDS(1), NO_ITEMS);
    put_enter(stream, FN_context_notify, WORDS(POINTER), ITEMS(TEXT("lost")));
    put_state(stream, STATE_FP, "\x05", 1);
    put_state(stream, STATE_STACK, frames, sizeof frames);
    put_enter(stream, FN_clFlush, WORDS(1), NO_ITEMS);
    put_state(stream, STATE_FP, "\x06", 1);
    put_return(stream, FN_clFlush, 0, NO_ITEMS);
    put_return(stream, FN_context_notify, 99, NO_ITEMS);
    put_return(stream, FN_clFinish, (uint32_t)-5, NO_ITEMS);
    put_call(stream, FN_clRetainEvent, WORDS(2), 0);
    end_trace(built);

    struct trace *trace = open_test_trace();
    struct call *call = call_retain(next_ended_call(trace));
    outline(trace);
    assert_true(call->index == 2 && call->depth == 2 && call->parent->index == 1);
    assert_true(call->fp_before == 5 && call->fp_after == 6);
    assert_int_equal(call->stack_depth, 2);
    assert_memory_equal(call->stack, frames, sizeof frames);
    assert_string_equal(arg_text(&call->parent->args[0]), "lost");
    assert_int_equal(call->parent->result.word, 0);
    assert_int_equal(call->parent->parent->status, -5);
    call_release(call);
    trace_close(trace);
}

static void a_reused_address_gets_a_new_name_and_a_released_one_keeps_its_own(void **state)
{
    (void)state;
    const int32_t error = -61;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    put_call(stream, FN_clCreateBuffer, WORDS(CONTEXT), MEM);
    put_call(stream, FN_clReleaseMemObject, WORDS(MEM), 0);
    put_call(stream, FN_clFinish, WORDS(MEM), 0);
    put_call(stream, FN_clCreateBuffer, WORDS(CONTEXT), MEM);
    put_enter(stream, FN_clCreateBuffer, WORDS(CONTEXT), NO_ITEMS);
    put_return(stream, FN_clCreateBuffer, 0,
               ITEMS(BYTES_OF(ARG_clCreateBuffer_errcode_ret, error)));
    end_trace(built);

    struct trace *trace = open_test_trace();
    const struct call *call = next_ended_call(trace);
    assert_handle(call->result.handle, mem, 1);
    next_ended_call(trace);
    call = next_ended_call(trace);
    assert_handle(call->args[0].handle, mem, 1);
    call = next_ended_call(trace);
    assert_handle(call->result.handle, mem, 2);
    assert_handle(call->args[0].handle, context, 1);
    call = next_ended_call(trace);
    assert_true(call_failed(call) && call->status == error && call->result.handle.number == 0);
    trace_close(trace);
}

static void handles_are_found_in_properties_answers_and_kernel_arguments(void **state)
{
    (void)state;
    enum { CONTEXT_DEVICES = 0x1081, CONTEXT_PLATFORM = 0x1084 };
    const uint32_t properties[] = {CONTEXT_PLATFORM, 0x500, 0};
    const uint32_t devices[] = {DEVICE, 0, DEVICE + 8};
    const uint32_t values[] = {MEM, DEVICE};
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    built->header.pointer_size = sizeof(uint32_t);
    struct test_stream *stream = begin_stream(built, 1);
    put_enter(stream, FN_clCreateContext, WORDS(POINTER), ITEMS(BYTES_OF(0, properties)));
    put_return(stream, FN_clCreateContext, CONTEXT, NO_ITEMS);
    put_enter(stream, FN_clGetContextInfo, WORDS(CONTEXT, CONTEXT_DEVICES), NO_ITEMS);
    put_return(stream, FN_clGetContextInfo, 0, ITEMS(BYTES_OF(3, devices)));
    put_call(stream, FN_clCreateBuffer, WORDS(CONTEXT), MEM);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        put_enter(stream, FN_clSetKernelArg, WORDS(KERNEL, 0, 4, POINTER),
                  ITEMS(BYTES_OF(3, values[i])));
        put_return(stream, FN_clSetKernelArg, 0, NO_ITEMS);
    }
    end_trace(built);

    struct trace *trace = open_test_trace();
    const struct call *call = next_ended_call(trace);
    assert_handle(arg_handle_at(&call->args[0], 4), platform, 1);
    call = next_ended_call(trace);
    assert_int_equal(call->args[3].handle_count, 2);
    assert_handle(arg_handle_at(&call->args[3], 8), device, 2);
    next_ended_call(trace);
    call = next_ended_call(trace);
    assert_handle(arg_handle_at(&call->args[3], 0), mem, 1);
    assert_int_equal(next_ended_call(trace)->args[3].handle_count, 0);
    trace_close(trace);
}

static void count_bytes(void *state, const uint8_t *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)state += size;
}

static void blobs_are_loaded_for_arguments_and_left_stored_for_captured_data(void **state)
{
    (void)state;
    size_t size = CHUNK_MAX_RAW_SIZE + 100;
    char *text = memset(allocate(size + 1, 1), 'x', size);
    text[size - 1] = 'y';
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    uint64_t hash = put_blob(built, text, size);
    put_enter(stream, FN_clCreateKernel, WORDS(1, POINTER), ITEMS({1, text, size, CODING_BLOB, 0}));
    put_enter(stream, FN_clCreateBuffer, WORDS(CONTEXT, 0, size, POINTER),
              ITEMS({3, text, size, CODING_BLOB, 0}));
    end_trace(built);

    struct trace *trace = open_test_trace();
    assert_string_equal(arg_text(&next_ended_call(trace)->args[1]), text);
    const struct arg *data = &next_ended_call(trace)->args[3];
    assert_true(data->state == CONTENT_STORED && data->blob_hash == hash && !data->bytes);
    size_t total = 0;
    assert_true(trace_read_blob(trace, hash, size, count_bytes, &total));
    assert_false(trace_read_blob(trace, hash, size + 1, count_bytes, &total));
    assert_int_equal(total, size);
    trace_close(trace);
    free(text);
}

static void another_releases_functions_are_matched_by_name_or_described(void **state)
{
    (void)state;
    const int32_t error = -30;
    struct test_trace *built = begin_trace(
        TRACE_FILE, "clNew\033Thing\tcore(9, 0)\tcreated(mem)\tqueue:handle(queue)\twhat:odd(a, b)"
                    "\terrcode_ret:out(status)\n"
                    "clFinish\tcore(1, 0)\tstatus\tcommand_queue:handle(queue)\n");
    struct test_stream *stream = begin_stream(built, 1);
    put_deltas(stream, 0, 3, WORDS(0x100, POINTER));
    put_contents(stream, 0, ITEMS(BYTES_OF(1, error)));
    put_return(stream, 0, MEM, ITEMS(BYTES_OF(2, error)));
    put_deltas(stream, 1, 1, WORDS(0x100));
    end_trace(built);

    struct trace *trace = open_test_trace();
    const struct call *call = next_ended_call(trace);
    assert_int_equal(call->function->id, FN_UNKNOWN);
    assert_string_equal(call->function->name, "clNew_Thing");
    assert_string_equal(call->function->params[1].name, "what");
    assert_int_equal(call_element_count(call, 1), sizeof error);
    assert_int_equal(call->status, error);
    assert_handle(call->result.handle, mem, 1);
    call = next_ended_call(trace);
    assert_int_equal(call->function->id, FN_clFinish);
    assert_handle(call->args[0].handle, queue, 1);
    trace_close(trace);
}

static void a_death_while_reading_arguments_leaves_the_call(void **state)
{
    (void)state;
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    put_deltas(begin_stream(built, 1), FN_clSetKernelArg, 4, WORDS(KERNEL, 2, 4, POINTER));
    end_trace(built);

    struct trace *trace = open_test_trace();
    const struct call *call = next_ended_call(trace);
    assert_true(call->outcome == CALL_UNFINISHED && call->args[1].word == 2);
    assert_int_equal(call->args[3].state, CONTENT_OMITTED);
    assert_false(trace_is_incomplete(trace));
    trace_close(trace);
}

static void an_unchanged_argument_follows_its_address_to_a_new_object(void **state)
{
    (void)state;
    enum { OBJECTS = 2, USES = 3 };
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    struct test_stream *stream = begin_stream(built, 1);
    for (int object = 1; object <= OBJECTS; object++) {
        put_call(stream, FN_clCreateBuffer, WORDS(CONTEXT), MEM);
        for (int use = 0; use < USES; use++)
            put_call(stream, FN_clRetainMemObject, WORDS(MEM), 0);
    }
    end_trace(built);

    struct trace *trace = open_test_trace();
    for (int object = 1; object <= OBJECTS; object++) {
        next_ended_call(trace);
        for (int use = 0; use < USES; use++) {
            const struct call *call = next_ended_call(trace);
            assert_handle(call->args[0].handle, mem, object);
        }
    }
    trace_close(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_merge_by_time_and_calls_pair_by_thread),
        cmocka_unit_test(an_unchanged_argument_follows_its_address_to_a_new_object),
        cmocka_unit_test(calls_left_open_end_as_abandoned_or_unfinished),
        cmocka_unit_test(a_retained_call_keeps_its_parents_stack_and_fp_state),
        cmocka_unit_test(a_reused_address_gets_a_new_name_and_a_released_one_keeps_its_own),
        cmocka_unit_test(handles_are_found_in_properties_answers_and_kernel_arguments),
        cmocka_unit_test(blobs_are_loaded_for_arguments_and_left_stored_for_captured_data),
        cmocka_unit_test(another_releases_functions_are_matched_by_name_or_described),
        cmocka_unit_test(a_death_while_reading_arguments_leaves_the_call),
    };
    return RUN_TESTS(tests);
}
