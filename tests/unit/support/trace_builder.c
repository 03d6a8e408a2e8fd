#include "tests/unit/support/trace_builder.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cltrace/hash.h"
#include "decoder/support/memory.h"
#include "decoder/write/chunk_output.h"
#include "tests/unit/support/unit.h"

struct test_trace *begin_trace(const char *path, const char *schema)
{
    struct test_trace *trace = allocate(1, sizeof *trace);
    schema = schema ? schema : api_schema;
    trace->file = fopen(path, "wb");
    assert_non_null(trace->file);
    trace->header = (struct trace_header){.magic = TRACE_MAGIC,
                                          .version = TRACE_VERSION,
                                          .header_size = sizeof trace->header,
                                          .pointer_size = sizeof(uint64_t),
                                          .arch = ARCH_X86_64,
                                          .os = OS_LINUX,
                                          .schema_hash = trace_hash(schema, strlen(schema)),
                                          .start_unix_ns = ((uint64_t)time(NULL) + 2) * 1000000000,
                                          .ns_per_tick = UINT64_C(1) << 32};
    fwrite(&trace->header, sizeof trace->header, 1, trace->file);
    struct chunk_header header = {.type = CHUNK_SCHEMA, .raw_size = (uint32_t)strlen(schema)};
    write_compressed_chunk(trace->file, header, schema);
    return trace;
}

static uint32_t records_size(const struct test_stream *stream)
{
    assert_true(stream->records_end <= stream->times);
    return (uint32_t)(stream->records_end - stream->block);
}

static void publish_slot(const struct test_stream *stream)
{
    struct slot_state state = {stream->sequence, records_size(stream)};
    fseek(stream->trace->file, stream->slot_offset, SEEK_SET);
    write_slot(stream->trace->file, stream->number, state, stream->block, sizeof stream->block);
}

void publish_trace(struct test_trace *trace)
{
    struct trace_header *header = &trace->header;
    header->written_end = (uint64_t)ftell(trace->file);
    header->checksum = trace_checksum(header, offsetof(struct trace_header, checksum));
    for (size_t i = 0; i < TEST_MAX_STREAMS; i++) {
        if (trace->streams[i])
            publish_slot(trace->streams[i]);
    }
    fseek(trace->file, 0, SEEK_SET);
    fwrite(header, sizeof *header, 1, trace->file);
    assert_int_equal(fseek(trace->file, 0, SEEK_END), 0);
}

void end_trace(struct test_trace *trace)
{
    publish_trace(trace);
    assert_int_equal(fclose(trace->file), 0);
    for (size_t i = 0; i < TEST_MAX_STREAMS; i++)
        free(trace->streams[i]);
    free(trace);
}

uint64_t put_blob(struct test_trace *trace, const void *bytes, size_t size)
{
    struct chunk_header header = {.type = CHUNK_BLOB, .owner = trace_hash(bytes, size)};
    for (size_t done = 0; done < size; done += header.raw_size, header.sequence++) {
        header.raw_size =
            (uint32_t)(size - done < CHUNK_MAX_RAW_SIZE ? size - done : CHUNK_MAX_RAW_SIZE);
        write_compressed_chunk(trace->file, header, (const uint8_t *)bytes + done);
    }
    return header.owner;
}

static uint8_t *put_bytes(uint8_t *out, const void *bytes, size_t size)
{
    return (uint8_t *)memcpy(out, bytes, size) + size;
}

static void put_varint(struct test_stream *stream, uint64_t value)
{
    stream->records_end = varint_put(stream->records_end, value);
}

static void put_delta(struct test_stream *stream, uint64_t *remembered, uint64_t value)
{
    stream->records_end = change_put(&stream->changes, stream->records_end, remembered, value);
}

void put_state(struct test_stream *stream, enum state_kind kind, const void *body, size_t size)
{
    put_varint(stream, kind << RECORD_CLASS_BITS | RECORD_STATE);
    put_varint(stream, size);
    stream->records_end = put_bytes(stream->records_end, body, size);
}

static void put_numbers(struct test_stream *stream, enum state_kind kind, const uint64_t *numbers,
                        size_t count)
{
    uint8_t body[3 * VARINT_MAX_SIZE];
    uint8_t *end = body;
    for (size_t i = 0; i < count; i++)
        end = varint_put(end, numbers[i]);
    put_state(stream, kind, body, (size_t)(end - body));
}

static void put_timed_tag(struct test_stream *stream, enum record_class class, unsigned number)
{
    uint8_t time[VARINT_MAX_SIZE];
    stream->trace->ticks += TEST_TICK_STEP;
    const uint8_t *end = varint_put(time, stream->trace->ticks - stream->last_ticks);
    for (const uint8_t *byte = time; byte < end; byte++)
        *--stream->times = *byte;
    stream->last_ticks = stream->trace->ticks;
    put_varint(stream, number << RECORD_CLASS_BITS | class);
}

void switch_to_thread(struct test_stream *stream, uint32_t thread, uint32_t depth)
{
    stream->thread = thread;
    stream->depth = depth;
    put_numbers(stream, STATE_THREAD, WORDS(thread, 1000 + thread, depth), 3);
}

static void begin_block(struct test_stream *stream)
{
    for (size_t i = 0; i < TRACE_MAX_CONTEXTS; i++)
        stream->contexts[i].is_defined = false;
    stream->records_end = stream->block;
    stream->times = stream->block + sizeof stream->block;
    stream->last_ticks = 0;
    stream->changes.recent.count = 0;
    put_numbers(stream, STATE_BLOCK, &stream->calls, 1);
    switch_to_thread(stream, stream->thread, stream->depth);
}

struct test_stream *begin_stream(struct test_trace *trace, uint32_t thread)
{
    struct test_stream *stream = allocate(1, sizeof *stream);
    stream->trace = trace;
    stream->number = trace->header.stream_count++;
    stream->thread = thread;
    stream->slot_offset = ftell(trace->file);
    trace->streams[stream->number] = stream;
    begin_block(stream);
    publish_slot(stream);
    return stream;
}

void drop_block(struct test_stream *stream)
{
    stream->sequence++;
    begin_block(stream);
}

void seal_block(struct test_stream *stream)
{
    size_t times_size = (size_t)(stream->block + sizeof stream->block - stream->times);
    struct chunk_header header = {.type = CHUNK_BLOCK,
                                  .raw_size = records_size(stream) + (uint32_t)times_size,
                                  .owner = stream->number,
                                  .sequence = stream->sequence,
                                  .records_size = records_size(stream)};
    memmove(stream->records_end, stream->times, times_size);
    write_compressed_chunk(stream->trace->file, header, stream->block);
    drop_block(stream);
}

static struct test_context *use_context(struct test_stream *stream, unsigned function)
{
    struct test_context *context = &stream->contexts[function];
    if (!context->is_defined) {
        *context = (struct test_context){.is_defined = true};
        put_numbers(stream, STATE_CONTEXT, WORDS(function, function, TEST_SITE + function), 3);
    }
    return context;
}

void put_deltas(struct test_stream *stream, unsigned function, unsigned param_count,
                const uint64_t *words)
{
    struct test_context *context = use_context(stream, function);
    unsigned changed = 0;
    for (unsigned i = 0; i < param_count; i++)
        changed |= (unsigned)(words[i] != context->words[i]) << i;
    put_timed_tag(stream, RECORD_ENTER, function);
    stream->records_end = put_bytes(stream->records_end, &changed, (param_count + 7) / 8);
    for (unsigned i = 0; i < param_count; i++) {
        if (changed & 1U << i)
            put_delta(stream, &context->words[i], words[i]);
    }
    stream->depth++;
}

static void put_item(struct test_stream *stream, uint64_t *remembered, struct item item)
{
    uint64_t words[CONTENT_DELTA_WORDS] = {0};
    if (!item.coding)
        item.coding = item.size <= sizeof words ? CODING_DELTA : CODING_LITERAL;
    *stream->records_end++ = (uint8_t)(item.coding << 4 | item.position);
    put_varint(stream, item.size);
    if (item.coding == CODING_DELTA && item.size <= sizeof words) {
        memcpy(words, item.bytes, item.size);
        for (size_t i = 0; i * sizeof *words < item.size; i++)
            put_delta(stream, &remembered[i], words[i]);
    } else if (item.coding == CODING_LITERAL) {
        stream->records_end = put_bytes(stream->records_end, item.bytes, item.size);
    } else if (item.coding == CODING_BLOB) {
        uint64_t hash = item.bytes ? trace_hash(item.bytes, item.size) : item.number;
        stream->records_end = put_bytes(stream->records_end, &hash, sizeof hash);
    }
}

void put_contents(struct test_stream *stream, unsigned function, struct items items)
{
    for (size_t i = 0; i < items.count; i++)
        put_item(stream, stream->contexts[function].contents[items.all[i].position], items.all[i]);
    *stream->records_end++ = CODING_END;
}

void put_enter(struct test_stream *stream, enum function_id function, const uint64_t *words,
               struct items inputs)
{
    put_deltas(stream, function, api_functions[function].param_count, words);
    put_contents(stream, function, inputs);
    stream->calls += api_functions[function].origin != ORIGIN_CALLBACK;
}

void put_return(struct test_stream *stream, unsigned function, uint64_t result,
                struct items outputs)
{
    struct test_context *context = use_context(stream, function);
    put_timed_tag(stream, RECORD_RETURN, function);
    put_delta(stream, &context->result, result);
    put_contents(stream, function, outputs);
    stream->depth--;
}

void put_call(struct test_stream *stream, enum function_id function, const uint64_t *words,
              uint64_t result)
{
    put_enter(stream, function, words, NO_ITEMS);
    put_return(stream, function, result, NO_ITEMS);
}

void put_note(struct test_stream *stream, unsigned kind, struct items fields)
{
    uint8_t body[TEST_BLOCK_SIZE];
    uint8_t *end = body;
    for (size_t i = 0; i < fields.count; i++) {
        const struct item *field = &fields.all[i];
        if (field->bytes) {
            end = varint_put(end, field->size << FIELD_CODING_BITS | FIELD_CODING_BYTES);
            end = put_bytes(end, field->bytes, field->size);
        } else {
            end = varint_put(varint_put(end, FIELD_CODING_NUMBER), field->number);
        }
    }
    put_timed_tag(stream, RECORD_NOTE, kind);
    put_varint(stream, (size_t)(end - body));
    stream->records_end = put_bytes(stream->records_end, body, (size_t)(end - body));
}
