#include "decoder/read/note.h"

#include "decoder/read/reader.h"

// clang-format off
#define FIELD_LAYOUT(note, field, type) {#field, FIELD_TYPE_##type},
static const struct note_layout layouts[] = {
#define NOTE(number, name, ...) \
    [number] = {#name, FIELD_COUNT_##name, {PP_EACH(FIELD_LAYOUT, PP_NOTHING, name, __VA_ARGS__)}},
#include "cltrace/notes.def"
#undef NOTE
};
// clang-format on

/* The handle types end the list of field types, in the kinds' own order. */
enum { FIRST_HANDLE_TYPE = FIELD_TYPE_bytes + 1 };

static void take_field(struct trace *trace, struct stream *stream, struct cursor *body,
                       struct field *field)
{
    uint64_t head = take_varint(body);
    uint64_t size = head >> FIELD_CODING_BITS;
    uint64_t coding = head & ((1U << FIELD_CODING_BITS) - 1);
    const uint8_t *bytes = NULL;
    if (coding == FIELD_CODING_NUMBER) {
        field->number = take_varint(body);
    } else if (coding == FIELD_CODING_BYTES) {
        struct cursor span = take_span(body, size);
        if (!body->failed)
            bytes = storage_copy(&trace->note_storage, span.at, (size_t)size);
    } else if (coding == FIELD_CODING_BLOB) {
        uint64_t hash = take_u64(body);
        if (!body->failed)
            bytes = load_blob_or_report(trace, &trace->note_storage, hash, size);
    } else if (size < FIELD_SERIES_COUNT) {
        field->number = stream->series[size] += zigzag_decode(take_varint(body));
    } else {
        body->failed = true;
    }
    if (bytes) {
        field->text = (const char *)bytes;
        field->size = (size_t)size;
    }
}

void note_begin(struct note *note, enum note_kind kind)
{
    note->kind = kind;
    note->layout = &layouts[kind];
    for (unsigned i = 0; i < NOTE_MAX_FIELDS; i++)
        note->fields[i] = (struct field){.text = ""};
}

bool decode_note(struct trace *trace, struct stream *stream)
{
    struct note *note = &trace->note;
    uint64_t kind = stream->tag >> RECORD_CLASS_BITS;
    struct cursor body = take_span(&stream->records, take_varint(&stream->records));
    note->layout = kind < COUNT_OF(layouts) && layouts[kind].name ? &layouts[kind] : NULL;
    if (body.failed || !note->layout)
        return !body.failed;

    storage_clear(&trace->note_storage);
    note_begin(note, (enum note_kind)kind);
    for (unsigned i = 0; i < note->layout->field_count && body.at < body.end; i++) {
        struct field *field = &note->fields[i];
        unsigned type = note->layout->fields[i].type;
        take_field(trace, stream, &body, field);
        if (body.failed)
            return false;
        if (type >= FIRST_HANDLE_TYPE)
            field->handle = handles_name(&trace->handles, field->number, type - FIRST_HANDLE_TYPE,
                                         HANDLE_FROM_DRIVER);
    }
    return true;
}

struct note *note_copy(const struct note *note)
{
    size_t size = sizeof *note;
    for (unsigned i = 0; i < NOTE_MAX_FIELDS; i++)
        size += note->fields[i].size + 1;
    struct note *copy = allocate(1, size);
    *copy = *note;
    char *text = (char *)(copy + 1);
    for (unsigned i = 0; i < NOTE_MAX_FIELDS; i++) {
        copy->fields[i].text = memcpy(text, note->fields[i].text, note->fields[i].size);
        text += note->fields[i].size + 1;
    }
    return copy;
}

size_t field_stack_depth(const struct field *stack)
{
    size_t depth = stack->size / sizeof(uint64_t);
    return depth < TRACE_MAX_FRAMES ? depth : TRACE_MAX_FRAMES;
}

uint64_t field_stack_frame(const struct field *stack, size_t position)
{
    if (position >= field_stack_depth(stack))
        return 0;
    return load_word((const uint8_t *)stack->text + position * sizeof(uint64_t), sizeof(uint64_t));
}
