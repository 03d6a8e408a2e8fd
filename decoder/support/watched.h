/* A forked child that runs a driver, and so may crash or hang. It leaves no core file, and neither
 * it nor its helpers outlive the watch. POSIX only. */
#ifndef DECODER_SUPPORT_WATCHED_H
#define DECODER_SUPPORT_WATCHED_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct watched {
    pid_t pid;      /* 0 in the child */
    double seconds; /* since it was started, as of the last look */
    bool has_ended; /* by itself, and so with one of the next two */
    char signal[16];
    int status;
    double start, last_progress_seconds;
    uint64_t progress;
};

/* Returns in both processes. False, with errno, if there is no child. */
bool watched_start(struct watched *child);
/* Waits a moment for its end. */
bool watched_is_running(struct watched *child);
/* For how long `progress` has been the same. */
double watched_idle_seconds(struct watched *child, uint64_t progress);
/* Kills what is left of it. */
void watched_stop(const struct watched *child);

#endif
