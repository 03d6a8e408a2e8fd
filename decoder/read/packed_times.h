/* A `packed_times` note, which is read as a `command_times` note for each of its commands. */
#ifndef DECODER_READ_PACKED_TIMES_H
#define DECODER_READ_PACKED_TIMES_H

#include "decoder/read/cursor.h"
#include "decoder/read/note.h"

struct packed_times {
    struct cursor left; /* in the note's storage */
    uint64_t command, queued;
    unsigned shift;
    bool is_consecutive;
    size_t thread_position; /* for the reader's use */
};

/* False if the note is damaged, which leaves nothing to take. */
bool packed_times_open(struct packed_times *packed, const struct note *note);
/* Makes `note` the next command's. */
void packed_times_take(struct packed_times *packed, struct note *note);

static inline bool packed_times_remain(const struct packed_times *packed)
{
    return packed->left.at != packed->left.end;
}

#endif
