/* A program to start, and the variables that it gets on top of this process's own. */
#ifndef TOOLS_CLTRACE_RUN_LAUNCH_H
#define TOOLS_CLTRACE_RUN_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

#include "decoder/support/memory.h"

struct launch {
    char **arguments;         /* ends with NULL */
    VECTOR(char *) variables; /* NAME=value; a later one overrides an earlier */
    uint64_t limit_ms;        /* after which it is killed, with all that it started; 0 for none */
    bool keeps_stderr;
    struct live *live; /* to be started with it, or NULL */
};

void launch_set(struct launch *launch, const char *name, const char *value);
/* Puts the item first in a list that colons separate. */
void launch_prepend(struct launch *launch, const char *name, const char *item);
/* The value that the program will see; NULL if it is unset or empty. */
const char *launch_get(const struct launch *launch, const char *name);
void launch_free(struct launch *launch);

#endif
