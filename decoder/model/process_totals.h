/* Where one process's time went, on the host and on each device. Zero it and show it every event,
 * and what the activity model tells. */
#ifndef DECODER_MODEL_PROCESS_TOTALS_H
#define DECODER_MODEL_PROCESS_TOTALS_H

#include "decoder/model/activity.h"
#include "decoder/model/busy_time.h"
#include "decoder/model/installation.h"
#include "decoder/model/roles.h"

struct device_totals {
    struct handle handle;
    char *name; /* NULL if unknown */
    uint64_t commands;
    uint64_t busy_ns, idle_ns; /* between its first command's start and its last one's end */
    struct busy_time intervals;
};

/* Times are summed over threads. */
struct process_sums {
    uint64_t calls, errors, total_ns;
    uint64_t build_ns;   /* in calls that build, compile or link */
    uint64_t blocked_ns; /* in calls that wait for commands */
    uint64_t kernel_ns, busy_ns;
    uint64_t peak_bytes;
};

struct process_totals {
    char *rank; /* NULL outside MPI */
    uint32_t pid;
    struct process_sums sums;
    VECTOR(struct device_totals) devices;
    struct installation installation; /* until process_totals_conclude */
};

void process_totals_observe(struct process_totals *process, role_table roles,
                            const struct trace *trace, const struct event *event);
void process_totals_add_command(struct process_totals *process,
                                const struct device_command *command);
/* Before trace_close. */
void process_totals_conclude(struct process_totals *process, const struct trace *trace);
void process_totals_free(struct process_totals *process);

#endif
