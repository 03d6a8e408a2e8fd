#include "tools/cltrace/run/descendants_posix.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck in a kernel driver may never die. */
enum { MOST_ROUNDS = 500, PAUSE_US = 10000 };

/* The file starts "PID (NAME) S PARENT", and the name may hold anything. */
static bool is_own_child(const char *stat_path)
{
    char line[256] = "";
    FILE *file = fopen(stat_path, "re");
    if (!file)
        return false;
    const char *name_end = fread(line, 1, sizeof line - 1, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && strtol(name_end + strlen(") S"), NULL, 10) == getpid();
}

static bool has_ended(uint32_t child)
{
    siginfo_t ending = {0};
    return waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

static pid_list own_children(void)
{
    pid_list children = {0};
    glob_t found = {0};
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (is_own_child(found.gl_pathv[i]))
            *VECTOR_PUSH(children) =
                (uint32_t)strtoul(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
    globfree(&found);
    return children;
}

pid_list adopt_descendants(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return own_children();
}

/* Only children are signalled: until it is reaped, a child's id cannot be another's. */
pid_list kill_descendants(const pid_list *strangers)
{
    pid_list killed = {0};
    /* A child that ends during one search hands over children that only the next one finds. */
    for (int round = 0, quiet_rounds = 0; round < MOST_ROUNDS && quiet_rounds < 2; round++) {
        pid_list children = own_children();
        quiet_rounds++;
        for (size_t i = 0; i < children.count; i++) {
            uint32_t child = children.items[i];
            if (pid_list_has(strangers, child) || has_ended(child) || kill((pid_t)child, SIGKILL))
                continue;
            quiet_rounds = 0;
            if (!pid_list_has(&killed, child))
                *VECTOR_PUSH(killed) = child;
        }
        free(children.items);
        usleep(PAUSE_US);
    }
    return killed;
}
