/* Names for the notes of notes.def: NOTE_fault is a kind, FIELD_fault_pc a field's position. */
#ifndef CLTRACE_NOTES_H
#define CLTRACE_NOTES_H

#include "cltrace/macros.h"

enum { NOTE_MAX_FIELDS = 16 };
/* A command that starts before this has made-up times: Mesa 22's Rusticl answers 0, 1, 2 and 3. */
enum { EARLIEST_REAL_START_NS = 16 };

enum note_kind {
#define NOTE(number, name, ...) NOTE_##name = (number),
#include "cltrace/notes.def"
#undef NOTE
};

#define NOTE_FIELD_POSITION(note, field, type) FIELD_##note##_##field,
#define NOTE(number, name, ...) \
    enum { PP_EACH(NOTE_FIELD_POSITION, PP_NOTHING, name, __VA_ARGS__) FIELD_COUNT_##name };
#include "cltrace/notes.def"
#undef NOTE

#endif
