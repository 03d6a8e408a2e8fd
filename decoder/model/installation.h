/* The OpenCL installation as the program met it: loaders, drivers, and what platforms and devices
 * said about themselves. Zero a struct installation and show it every event. */
#ifndef DECODER_MODEL_INSTALLATION_H
#define DECODER_MODEL_INSTALLATION_H

#include "decoder/read/trace.h"
#include "decoder/support/memory.h"

/* A library that a loader tried to load. */
struct driver {
    char *name;                  /* as the loader asked for it */
    char *error;                 /* NULL unless that failed */
    const struct module *module; /* NULL if it is not known */
};

struct icd_file {
    char *path;
    char *contents; /* without the final line feed */
    char *error;    /* NULL if it was read */
};

enum answer { ANSWER_NAME, ANSWER_VENDOR, ANSWER_VERSION, ANSWER_DRIVER_VERSION, ANSWER_COUNT };

struct described {
    struct handle handle;
    struct handle platform;      /* of a device, if known */
    char *answers[ANSWER_COUNT]; /* NULL where nobody asked */
    bool is_complete;            /* the shim asked for all the answers */
};

typedef VECTOR(struct described) described_list;

/* Each list stops growing at a length that no real installation nears. */
struct installation {
    VECTOR(const struct module *) loaders;
    VECTOR(struct driver) drivers;
    bool knows_icd_files;
    VECTOR(struct icd_file) icd_files;
    described_list platforms, devices;
};

/* "name", "driver_version" */
const char *answer_name(enum answer answer);

void installation_observe(struct installation *installation, const struct trace *trace,
                          const struct event *event);
void installation_free(struct installation *installation);

#endif
