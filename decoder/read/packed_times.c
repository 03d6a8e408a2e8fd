#include "decoder/read/packed_times.h"

enum { STAGES = 4 };

bool packed_times_open(struct packed_times *packed, const struct note *note)
{
    const struct field *fields = note->fields, *times = &fields[FIELD_packed_times_times];
    const uint8_t *bytes = (const uint8_t *)times->text;
    const struct cursor whole = {.at = bytes, .end = bytes + times->size};
    bool is_consecutive = fields[FIELD_packed_times_consecutive].number;
    size_t count = 0;
    struct cursor rest = whole;
    for (; rest.at < rest.end && !rest.failed; count++)
        take_varint(&rest);
    if (rest.failed || count % (is_consecutive ? STAGES : STAGES + 1U) != 0 ||
        fields[FIELD_packed_times_shift].number >= 64)
        return false;
    *packed = (struct packed_times){.left = whole,
                                    .command = fields[FIELD_packed_times_after_command].number,
                                    .queued = fields[FIELD_packed_times_queued].number,
                                    .shift = (unsigned)fields[FIELD_packed_times_shift].number,
                                    .is_consecutive = is_consecutive};
    return true;
}

void packed_times_take(struct packed_times *packed, struct note *note)
{
    struct cursor *left = &packed->left;
    struct field *fields = note->fields;
    note_begin(note, NOTE_command_times);
    packed->command += packed->is_consecutive ? 1 : take_varint(left);
    packed->queued += take_varint(left) << packed->shift;
    fields[FIELD_command_times_command].number = packed->command;
    fields[FIELD_command_times_queued].number = packed->queued;
    for (unsigned i = FIELD_command_times_to_submit; i <= FIELD_command_times_to_end; i++)
        fields[i].number = take_varint(left) << packed->shift;
}
