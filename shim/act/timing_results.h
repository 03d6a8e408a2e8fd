/* Asks the driver how timed commands have ended, and notes it. The caller raises the shield. */
#ifndef SHIM_ACT_TIMING_RESULTS_H
#define SHIM_ACT_TIMING_RESULTS_H

#include "shim/entry/library.h"

enum { COMMAND_BATCH_SIZE = 25 }; /* the program's stack may be small */

struct timed_command {
    uint64_t number;
    uint64_t event;
};

/* An event that has become invalid counts as complete, so that it is dropped. */
int32_t command_status(struct library *library, struct timed_command command);
/* False if it is unfinished. */
bool command_note_if_ended(struct library *library, struct timed_command command);
/* For a batch that is known to have finished. Stops at a command without times, and returns how
 * many it noted. */
size_t commands_note_finished(struct library *library, const struct timed_command *commands,
                              size_t count);
void command_note_untimed(uint64_t number, int32_t status, bool has_failed);
void events_release(struct library *library, const uint64_t *events, size_t count);

#endif
