#include "shim/record/note.h"

#include "shim/record/blob.h"
#include "shim/record/clock.h"

static COLD uint8_t *put_bytes(struct stream *stream, uint8_t *out, struct field field)
{
    size_t size = (size_t)field.number;
    uint64_t head = field.number << FIELD_CODING_BITS;
    if (stream_fits_inline(stream, out, size) && out + size < stream->next_record + RECORD_ROOM) {
        out = varint_put(out, head | FIELD_CODING_BYTES);
        memcpy(out, field.bytes, size);
        return out + size;
    }
    uint64_t hash;
    if (!blob_store(stream, field.bytes, size, &hash))
        return varint_put(out, FIELD_CODING_BYTES);
    out = varint_put(out, head | FIELD_CODING_BLOB);
    memcpy(out, &hash, sizeof hash);
    return out + sizeof hash;
}

static uint8_t *put_field(struct stream *stream, uint8_t *out, const struct field *field)
{
    if (field->bytes)
        return put_bytes(stream, out, *field);
    uint64_t number = field->number;
    *out = FIELD_CODING_NUMBER;
    if (field->series) {
        *out = (uint8_t)(field->series << FIELD_CODING_BITS | FIELD_CODING_SERIES);
        number = zigzag_encode(number - stream->series[field->series]);
        stream->series[field->series] = field->number;
    }
    return varint_put(out + 1, number);
}

/* Without these the calls that a size limit keeps could not be explained. */
static bool is_lasting(enum note_kind kind)
{
    return kind == NOTE_process || kind == NOTE_module || kind == NOTE_library ||
           kind == NOTE_platform_facts || kind == NOTE_device_facts;
}

void note_write_at(uint64_t ticks, enum note_kind kind, const struct field *fields, size_t count)
{
    struct thread *thread = thread_in_trace();
    struct stream *stream = thread ? stream_borrow(thread) : NULL;
    if (!stream)
        return;
    uint8_t *size = varint_put(stream->next_record, kind << RECORD_CLASS_BITS | RECORD_NOTE);
    /* The size is a varint padded to two bytes, so that it can be filled in last. */
    uint8_t *body = size + 2, *out = body;
    for (size_t i = 0; i < count; i++)
        out = put_field(stream, out, &fields[i]);
    size[0] = (uint8_t)((out - body) | 0x80);
    size[1] = (uint8_t)((out - body) >> 7);
    stream_put_time(stream, ticks);
    stream_publish(stream, out);
    stream->block_is_lasting |= is_lasting(kind);
    stream_give_back(thread, stream);
}

void note_write(enum note_kind kind, const struct field *fields, size_t count)
{
    /* The clock is set up with the trace. */
    if (thread_in_trace())
        note_write_at(clock_ticks(), kind, fields, count);
}
