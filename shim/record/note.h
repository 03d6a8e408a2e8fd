/* Writes the notes of cltrace/notes.def. Safe in a signal handler, and does nothing in a process
 * that has no trace. */
#ifndef SHIM_RECORD_NOTE_H
#define SHIM_RECORD_NOTE_H

#include <stdint.h>
#include <string.h>

#include "cltrace/notes.h"

/* A frequent note's number that is close to the one before is written as a delta. */
enum series { NO_SERIES, SERIES_ENQUEUED, SERIES_QUEUE, SERIES_COLLECTED, SERIES_DEVICE_TIME };

struct field {
    const void *bytes; /* NULL for a number */
    uint64_t number;   /* or the size of `bytes` */
    enum series series;
};

static inline struct field field_number(uint64_t number)
{
    return (struct field){.number = number};
}

static inline struct field field_in_series(enum series series, uint64_t number)
{
    return (struct field){.number = number, .series = series};
}

static inline struct field field_bytes(const void *bytes, size_t size)
{
    return (struct field){.bytes = size ? bytes : "", .number = size};
}

static inline struct field field_text(const char *text)
{
    return field_bytes(text, text ? strlen(text) : 0);
}

static inline struct field field_stack(const uint64_t *frames, size_t depth)
{
    return field_bytes(frames, depth * sizeof *frames);
}

void note_write(enum note_kind kind, const struct field *fields, size_t count);

#define NOTE_ARGUMENTS(name, ...) \
    NOTE_##name, (const struct field[FIELD_COUNT_##name]){__VA_ARGS__}, FIELD_COUNT_##name

/* NOTE_WRITE(unwound, [FIELD_unwound_depth] = field_number(0)) */
#define NOTE_WRITE(...) note_write(NOTE_ARGUMENTS(__VA_ARGS__))

#endif
