#include "decoder/write/run_end.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/notes.h"
#include "decoder/support/memory.h"
#include "decoder/write/chunk_output.h"

enum { MAX_TEXT_SIZE = CHUNK_MAX_RAW_SIZE / 4 };

static uint8_t *put_number(uint8_t *out, uint64_t number)
{
    return varint_put(varint_put(out, FIELD_CODING_NUMBER), number);
}

/* Of a text too long for a block, the end is what matters. */
static uint8_t *put_text(uint8_t *out, const char *text, size_t size)
{
    if (!text)
        return varint_put(out, FIELD_CODING_BYTES);
    size_t kept = size < MAX_TEXT_SIZE ? size : MAX_TEXT_SIZE;
    out = varint_put(out, kept << FIELD_CODING_BITS | FIELD_CODING_BYTES);
    return (uint8_t *)memcpy(out, text + size - kept, kept) + kept;
}

static uint8_t *put_record(uint8_t *out, enum record_class class, unsigned kind,
                           const uint8_t *body, size_t size)
{
    out = varint_put(varint_put(out, kind << RECORD_CLASS_BITS | class), size);
    return (uint8_t *)memcpy(out, body, size) + size;
}

static uint8_t *put_note(uint8_t *out, const struct run_end *end)
{
    uint8_t *body = allocate(CHUNK_MAX_RAW_SIZE, 1);
    uint8_t *at = put_number(body, (uint64_t)(int64_t)end->status);
    at = put_text(at, end->signal, end->signal ? strlen(end->signal) : 0);
    at = put_number(at, end->timed_out);
    at = put_text(at, end->stderr_tail, end->stderr_tail_size);
    out = put_record(out, RECORD_NOTE, NOTE_run_end, body, (size_t)(at - body));
    free(body);
    return out;
}

void write_run_end_stream(FILE *file, uint32_t stream, const struct run_end *end, uint64_t ticks)
{
    static const uint8_t no_calls_before[] = {0};
    static const uint8_t thread_0[] = {0, 0, 0};
    uint8_t *block = allocate(CHUNK_MAX_RAW_SIZE, 1);
    uint8_t *at =
        put_record(block, RECORD_STATE, STATE_BLOCK, no_calls_before, sizeof no_calls_before);
    at = put_record(at, RECORD_STATE, STATE_THREAD, thread_0, sizeof thread_0);
    at = put_note(at, end);
    struct chunk_header header = {
        .type = CHUNK_BLOCK, .owner = stream, .records_size = (uint32_t)(at - block)};
    uint8_t time[VARINT_MAX_SIZE];
    for (const uint8_t *byte = varint_put(time, ticks); byte > time;)
        *at++ = *--byte;
    header.raw_size = (uint32_t)(at - block);
    write_compressed_chunk(file, header, block);
    write_slot(file, stream, (struct slot_state){.sequence = 1}, block, 0);
    free(block);
}
