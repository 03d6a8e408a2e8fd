/* `run --stderr`: a process that passes the program's stderr on and remembers its end. It lasts
 * as long as anything holds that stderr, so a daemon neither delays `run` nor loses its output. */
#ifndef TOOLS_CLTRACE_RUN_RELAY_POSIX_H
#define TOOLS_CLTRACE_RUN_RELAY_POSIX_H

#include <stdbool.h>
#include <stddef.h>

struct relay {
    int input; /* to become the program's stderr */
    int control;
};

/* Call it with signals blocked: the relay must outlive a Ctrl-C. False, having said why. */
bool relay_start(struct relay *relay);
/* Waits until all that was written so far has been passed on, and gives its end, for free(). */
char *relay_finish(const struct relay *relay, size_t *size);

#endif
