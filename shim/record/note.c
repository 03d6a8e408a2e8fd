#include "shim/record/note.h"

#include "shim/record/blob.h"
#include "shim/record/clock.h"
#include "shim/record/note_encoding.h"

uint8_t *note_put_bytes(struct stream *stream, uint8_t *out, const void *bytes, size_t size)
{
    uint64_t head = (uint64_t)size << FIELD_CODING_BITS;
    if (stream_fits_inline(stream, out, size) && out + size < stream->next_record + RECORD_ROOM) {
        out = varint_put(out, head | FIELD_CODING_BYTES);
        memcpy(out, bytes, size);
        return out + size;
    }
    uint64_t hash;
    if (!blob_store(stream, bytes, size, &hash))
        return varint_put(out, FIELD_CODING_BYTES);
    out = varint_put(out, head | FIELD_CODING_BLOB);
    memcpy(out, &hash, sizeof hash);
    return out + sizeof hash;
}

void note_write(enum note_kind kind, const struct field *fields, size_t count)
{
    /* The clock is set up with the trace. */
    if (thread_in_trace())
        note_put(clock_ticks(), kind, fields, count);
}
