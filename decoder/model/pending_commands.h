/* Commands from their enqueue until the shim notes their times, and the queues that they are in.
 * It works out from the program's calls when each was first seen finished. */
#ifndef DECODER_MODEL_PENDING_COMMANDS_H
#define DECODER_MODEL_PENDING_COMMANDS_H

#include "decoder/model/activity.h"
#include "decoder/model/roles.h"

/* Starts zeroed, but for the listener. */
struct pending_commands {
    const struct activity_listener *listener;
    struct pending_command *by_number, *by_event;
    struct command_queue *queues;
    struct clocked_device *devices;
    role_table roles;
};

/* Takes a command whose enqueue call is still open, and adds its queue and device. */
void pending_add(struct pending_commands *pending, const struct note *note,
                 const struct device_command *command);
/* That call has returned. */
void pending_enqueued(struct pending_commands *pending, uint64_t number, const struct event *event);
/* For a `command_times` or `command_untimed` note. */
void pending_conclude(struct pending_commands *pending, const struct event *event);
/* For the end of any call that succeeded, and the entry of a callback. */
void pending_observe_call(struct pending_commands *pending, const struct event *event);
/* Tells of all that is left, and frees it. */
void pending_finish(struct pending_commands *pending);

#endif
