/* Where a trace was recorded. Neither a replay nor a reproducer can bring that along, so they say
 * what it was. Zero a struct origin and show it every event. */
#ifndef DECODER_REPLAY_ORIGIN_H
#define DECODER_REPLAY_ORIGIN_H

#include "decoder/model/installation.h"
#include "decoder/replay/fp_state.h"

struct origin {
    struct installation installation;
    VECTOR(char *) settings; /* NAME=value, of those that steer loaders and drivers */
    enum fp_forcing fp_forcing;
    struct handle first_device; /* of the first queue */
};

void origin_observe(struct origin *origin, const struct trace *trace, const struct event *event);
void origin_free(struct origin *origin);

/* What a platform or device said of itself, or NULL. */
const char *origin_answer(const struct origin *origin, struct handle handle, enum answer answer);
/* Whether this process has that setting too. */
bool origin_setting_holds(const char *setting);

#endif
