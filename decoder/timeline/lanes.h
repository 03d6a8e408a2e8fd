/* Spreads one queue's commands over as few lanes as keep them from overlapping. They may come out
 * of order, as they do when several threads enqueue and collect them. */
#ifndef DECODER_TIMELINE_LANES_H
#define DECODER_TIMELINE_LANES_H

#include "decoder/model/busy_time.h"

enum { MOST_LANES = 256 };

struct lane {
    VECTOR(struct interval) recent; /* in order */
    uint64_t forgotten_until;
};

/* Starts zeroed. */
struct lanes {
    VECTOR(struct lane) list;
};

/* The first lane with room, counted from 0. The last possible lane takes all that fits nowhere. */
size_t lanes_place(struct lanes *lanes, struct interval command);
void lanes_free(struct lanes *lanes);

#endif
