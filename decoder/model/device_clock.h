/* Puts one device's commands on the host's clock, without any clock query of the driver's.
 *
 * A command is queued after its enqueue call began, and ends before it was seen finished. Each
 * batch gets the straight line of least drift that keeps all of its commands within those bounds,
 * and is halved where no line does. */
#ifndef DECODER_MODEL_DEVICE_CLOCK_H
#define DECODER_MODEL_DEVICE_CLOCK_H

#include "decoder/model/activity.h"
#include "decoder/support/memory.h"

/* Starts zeroed. */
struct device_clock {
    VECTOR(struct device_command) batch;
    uint64_t last_raw_end, last_end;
};

/* Takes a timed command, and tells the listener of it once `host` is filled in. */
void device_clock_add(struct device_clock *clock, const struct device_command *command,
                      const struct activity_listener *listener);
/* Tells of the rest, and frees the batch. */
void device_clock_finish(struct device_clock *clock, const struct activity_listener *listener);

#endif
