/* Seeded random traces read back as they were written, before compaction and after it. */
#include <string.h>

#include "cltrace/hash.h"
#include "decoder/write/compact.h"
#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

enum { SEEDS = 20, CALLS = 1000, MAX_CONTENT = 60, FAMILIAR_WORDS = 100 };

struct sample {
    enum function_id function;
    uint32_t stream;
    uint64_t words[API_MAX_PARAMS], result;
    uint8_t bytes[API_MAX_PARAMS][MAX_CONTENT];
    struct item items[API_MAX_PARAMS];
    size_t item_count, input_count;
};

static uint64_t next_random(uint64_t *seed)
{
    *seed = trace_hash(seed, sizeof *seed);
    return *seed;
}

/* Of every length and often one of a few, so that each way to code a change occurs. */
static uint64_t random_word(uint64_t *seed)
{
    uint64_t shift = next_random(seed) % 120;
    if (shift >= 80)
        return (next_random(seed) % FAMILIAR_WORDS) << 40;
    return shift < 64 ? next_random(seed) >> shift : 0;
}

static void make_sample(uint64_t *seed, struct sample *sample)
{
    *sample = (struct sample){.function = (enum function_id)(next_random(seed) % FN_COUNT)};
    const struct api_function *function = &api_functions[sample->function];
    sample->stream = next_random(seed) % TEST_MAX_STREAMS;
    sample->result = function->result.type == TYPE_NOTHING ? 0 : random_word(seed);
    for (unsigned i = 0; i < function->param_count; i++) {
        sample->words[i] = random_word(seed);
        if (function->params[i].form < FORM_IN || next_random(seed) % 4 == 0)
            continue;
        for (size_t byte = 0; byte < MAX_CONTENT; byte++)
            sample->bytes[i][byte] = (uint8_t)random_word(seed);
        sample->items[sample->item_count++] = (struct item){
            .position = i, .bytes = sample->bytes[i], .size = next_random(seed) % MAX_CONTENT};
    }
    sample->input_count = next_random(seed) % (sample->item_count + 1);
}

static void write_samples(uint64_t seed)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    for (uint32_t i = 0; i < TEST_MAX_STREAMS; i++)
        begin_stream(built, i + 1);
    for (unsigned i = 0; i < CALLS; i++) {
        struct sample sample;
        make_sample(&seed, &sample);
        struct test_stream *stream = built->streams[sample.stream];
        put_enter(stream, sample.function, sample.words,
                  (struct items){sample.items, sample.input_count});
        if (stream->times - stream->records_end < TEST_BLOCK_SIZE / 2)
            seal_block(stream);
        put_return(stream, sample.function, sample.result,
                   (struct items){sample.items + sample.input_count,
                                  sample.item_count - sample.input_count});
    }
    end_trace(built);
}

static void check_call(const struct call *call, const struct sample *sample)
{
    assert_int_equal(call->function->id, sample->function);
    assert_int_equal(call->thread, sample->stream + 1);
    assert_int_equal(call->site, TEST_SITE + sample->function);
    assert_int_equal(call->result.word, sample->result);
    assert_int_equal(call->duration_ns, TEST_TICK_STEP);
    size_t present = 0;
    for (unsigned i = 0; i < call->function->param_count; i++) {
        assert_int_equal(call->args[i].word, sample->words[i]);
        present += call->args[i].state != CONTENT_NONE;
    }
    assert_int_equal(present, sample->item_count);
    for (size_t i = 0; i < sample->item_count; i++) {
        const struct arg *arg = &call->args[sample->items[i].position];
        assert_int_equal(arg->size, sample->items[i].size);
        assert_memory_equal(arg->bytes, sample->items[i].bytes, sample->items[i].size);
        assert_int_equal(arg->bytes[arg->size], 0);
    }
}

static void check_samples(uint64_t seed)
{
    struct trace *trace = open_test_trace();
    for (uint64_t i = 0; i < CALLS; i++) {
        struct sample sample;
        make_sample(&seed, &sample);
        const struct call *call = next_ended_call(trace);
        assert_int_equal(call->start_ns, (2 * i + 1) * TEST_TICK_STEP);
        check_call(call, &sample);
    }
    assert_string_equal(outline(trace), "");
    assert_false(trace_is_incomplete(trace));
    trace_close(trace);
}

static void random_calls_read_back_the_same(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        write_samples(seed);
        check_samples(seed);
        assert_int_equal(compact_trace(TRACE_FILE, NULL), COMPACT_DONE);
        check_samples(seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_read_back_the_same),
    };
    return RUN_TESTS(tests);
}
