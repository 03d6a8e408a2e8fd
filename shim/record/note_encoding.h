/* How a note is written. It is inline, so that for a note that comes with each command the
 * compiler can work out its fields. */
#ifndef SHIM_RECORD_NOTE_ENCODING_H
#define SHIM_RECORD_NOTE_ENCODING_H

#include "shim/record/note.h"
#include "shim/record/stream.h"

uint8_t *note_put_bytes(struct stream *stream, uint8_t *out, const void *bytes, size_t size);

HOT_INLINE uint8_t *note_put_field(struct stream *stream, uint8_t *out, const struct field *field)
{
    if (field->bytes)
        return note_put_bytes(stream, out, field->bytes, (size_t)field->number);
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
HOT_INLINE bool note_is_lasting(enum note_kind kind)
{
    return kind == NOTE_process || kind == NOTE_module || kind == NOTE_library ||
           kind == NOTE_platform_facts || kind == NOTE_device_facts;
}

HOT_INLINE void note_put(uint64_t ticks, enum note_kind kind, const struct field *fields,
                         size_t count)
{
    struct thread *thread = os_current_thread();
    struct stream *stream = thread ? stream_take_if_ready(thread) : NULL;
    if (UNLIKELY(!stream) && !((thread = thread_in_trace()) && (stream = stream_borrow(thread))))
        return;
    uint8_t *size = varint_put(stream->next_record, kind << RECORD_CLASS_BITS | RECORD_NOTE);
    /* The size is a varint padded to two bytes, so that it can be filled in last. */
    uint8_t *body = size + 2, *out = body;
#pragma GCC unroll 5
    for (size_t i = 0; i < count; i++)
        out = note_put_field(stream, out, &fields[i]);
    size[0] = (uint8_t)((out - body) | 0x80);
    size[1] = (uint8_t)((out - body) >> 7);
    stream_put_time(stream, ticks);
    stream_publish(stream, out);
    if (kind == NOTE_packed_times)
        stream->noise_size += (uint32_t)(out - body);
    if (note_is_lasting(kind))
        stream->block_is_lasting = true;
    stream_give_back(thread, stream);
}

/* As NOTE_WRITE. A time before the thread's latest record counts as that record's. */
#define NOTE_WRITE_AT(ticks, ...) note_put(ticks, NOTE_ARGUMENTS(__VA_ARGS__))

#endif
