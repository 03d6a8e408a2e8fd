/* Carries out steps of a plan in a child process, which alone loads OpenCL. */
#ifndef DECODER_REPLAY_TRIAL_H
#define DECODER_REPLAY_TRIAL_H

#include "decoder/replay/plan.h"

struct trial_options {
    const char *platform; /* part of its name or vendor; NULL for the recorded ones */
    double step_seconds;  /* after which a step counts as hung; 0 to go by the recorded times */
    double total_seconds; /* 0 for no limit */
    bool zeroes_buffers;  /* those that the program created without data */
    bool is_silent;       /* drop what drivers and kernels print */
};

struct difference {
    uint32_t step; /* 0 for none */
    int32_t status;
};

/* The child fills it in as it goes, so that it is true however the child ends. */
struct outcome {
    size_t reached; /* the position in the list of the step that was begun last */
    bool is_complete;
    bool ran_out_of_time;
    double seconds;
    struct failure failure;
    struct difference first;
    uint64_t calls, checks, differences;
    uint64_t bare_buffers;  /* created without data */
    uint64_t other_answers; /* queries with another status, on a chosen platform */
    char device[128];       /* of the first queue */
    char build_log[2048];   /* its start, where the first difference is a failed build */
    char trouble[1024];     /* why the replay could not go on, or "" */
};

struct outcome trial_run(const struct plan *plan, const step_list *steps,
                         const struct trial_options *options);

/* Whether the replay went as the recording did. */
bool outcome_is_as_recorded(const struct plan *plan, const struct outcome *outcome);
void write_replay_outcome(struct writer *out, const struct plan *plan,
                          const struct outcome *outcome);

#endif
