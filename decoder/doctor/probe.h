/* Tries a driver or a loader in a child process, so that a crash or a hang is only an answer. */
#ifndef DECODER_DOCTOR_PROBE_H
#define DECODER_DOCTOR_PROBE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "decoder/support/memory.h"

enum probe_kind {
    PROBE_LOADER,          /* lists its platforms */
    PROBE_DRIVER,          /* with no loader: lists its devices, and builds a kernel on each */
    PROBE_DRIVER_UNMASKED, /* the same under Free Pascal's floating-point state */
};

struct probed_device {
    const char *name, *version, *driver_version;
    const char *failure; /* the call that failed and its error; NULL if none did */
    const char *log;
    bool builds;
};

struct probed_platform {
    const char *name, *version;
    VECTOR(struct probed_device) devices;
};

enum child_end { CHILD_NOT_RUN, CHILD_EXITED, CHILD_KILLED, CHILD_HUNG };

/* What a child process left behind. */
struct child {
    enum child_end end;
    char how[64]; /* "crashed with SIGSEGV" */
    char *report;
    size_t report_size;
    char *output; /* the end of its stdout and stderr */
};

/* Its texts point into the child's report. */
struct probe {
    struct child child;
    bool finished;
    const char *step;       /* the last that began: "while being loaded", "in clBuildProgram" */
    const char *path;       /* of the library, once loaded */
    const char *load_error; /* the dynamic linker's words */
    const char *refusal;    /* why it gave no platform */
    const char *identity;   /* a loader's name and version, if it tells */
    bool is_not_driver;
    bool listed; /* it got as far as a loader's first call takes it */
    VECTOR(struct probed_platform) platforms;
};

/* Each step may take `limit_ms`. */
struct probe probe_run(enum probe_kind kind, const char *library, uint64_t limit_ms);
void probe_free(struct probe *probe);

static inline bool probe_died(const struct probe *probe)
{
    return probe->child.end != CHILD_NOT_RUN && !probe->finished;
}

/* The child's side. The report is a run of facts: a tag, a text and a NUL. */
void probe_serve(enum probe_kind kind, const char *library, FILE *report);

enum fact {
    FACT_STEP = 'a',
    FACT_PATH,
    FACT_LOAD_ERROR,
    FACT_NOT_DRIVER,
    FACT_REFUSAL,
    FACT_IDENTITY,
    FACT_PLATFORM,
    FACT_PLATFORM_VERSION,
    FACT_LISTED,
    FACT_DEVICE,
    FACT_DEVICE_VERSION,
    FACT_DRIVER_VERSION,
    FACT_FAILURE,
    FACT_LOG,
    FACT_BUILDS,
    FACT_FINISHED,
};

#endif
