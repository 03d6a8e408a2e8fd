/* A decoded note: see cltrace/notes.def. Kinds that this release does not know are skipped. */
#ifndef DECODER_READ_NOTE_H
#define DECODER_READ_NOTE_H

#include "cltrace/notes.h"
#include "decoder/read/call.h"

enum field_type {
    FIELD_TYPE_number,
    FIELD_TYPE_integer,
    FIELD_TYPE_boolean,
    FIELD_TYPE_address,
    FIELD_TYPE_code,
    FIELD_TYPE_fp,
    FIELD_TYPE_stack,
    FIELD_TYPE_text,
    FIELD_TYPE_texts,
    FIELD_TYPE_bytes,
#define KIND(name, c_type) FIELD_TYPE_##name,
#include "cltrace/api/kinds.def"
#undef KIND
};

struct note_layout {
    const char *name;
    unsigned field_count;
    struct {
        const char *name;
        enum field_type type;
    } fields[NOTE_MAX_FIELDS];
};

/* A field that the trace lacks is 0 and empty. */
struct field {
    uint64_t number;
    struct handle handle;
    const char *text; /* any bytes, never NULL, followed by a NUL that `size` does not count */
    size_t size;
};

struct note {
    enum note_kind kind;
    const struct note_layout *layout;
    struct field fields[NOTE_MAX_FIELDS];
};

/* Makes it one of this kind, with every field 0 and empty. */
void note_begin(struct note *note, enum note_kind kind);
/* One allocation, for free(). */
struct note *note_copy(const struct note *note);

size_t field_stack_depth(const struct field *stack);
uint64_t field_stack_frame(const struct field *stack, size_t position);

#endif
