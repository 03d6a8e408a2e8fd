/* Puts events back in order of entry. A call is known in full only when it ends, so what follows it
 * waits here. Past a fixed amount of memory its end is looked up ahead, and where that cannot be
 * done it is passed over. */
#ifndef DECODER_REPORT_WINDOW_H
#define DECODER_REPORT_WINDOW_H

#include "decoder/read/trace.h"

/* Gets each call once as EVENT_END, and before that as EVENT_ENTER if it was passed over. */
typedef void window_consumer(void *state, const struct event *event);

struct window;

struct window *window_open(const struct trace *trace, window_consumer *consume, void *state);
/* Gives out nothing more. */
void window_close(struct window *window);

/* Takes both events of a call, or neither. */
void window_add(struct window *window, const struct event *event);
/* Passes over each open call that began before this time. */
void window_pass_over(struct window *window, uint64_t time_ns);

#endif
