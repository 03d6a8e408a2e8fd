/* What a program's file says about how the system will start it. */
#ifndef TOOLS_CLTRACE_RUN_EXECUTABLE_H
#define TOOLS_CLTRACE_RUN_EXECUTABLE_H

#include <stdbool.h>

enum executable_kind { EXECUTABLE_UNKNOWN, EXECUTABLE_SCRIPT, EXECUTABLE_ELF };

struct executable {
    enum executable_kind kind;
    char *interpreter; /* a script's, or the dynamic linker; NULL for a static program */
    char *env_command; /* what a script's `#!/usr/bin/env` starts, or NULL */
    unsigned bits;
    unsigned machine;
    bool privileged; /* starting it changes the user, the group or the capabilities */
};

/* Both search PATH, as execvp does, for a name without a slash. The path is for free(), or NULL. */
char *executable_locate(const char *name);
struct executable executable_find(const char *name);
void executable_free(struct executable *executable);

#endif
