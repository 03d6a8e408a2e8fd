/* What `doctor` finds on this system. A version is 120 for OpenCL 1.2, and 0 if it is unknown. */
#ifndef DECODER_DOCTOR_SURVEY_H
#define DECODER_DOCTOR_SURVEY_H

#include "cltrace/api/api.h"
#include "cltrace/format.h"
#include "decoder/diagnose/icd_text.h"
#include "decoder/doctor/probe.h"

/* What a program's or a library's file says. A function is marked by its id. */
struct binary {
    unsigned bits;   /* 0 if it is no such file */
    bool is_foreign; /* this tool could not load it: other bits, or another processor */
    bool imports[FN_COUNT], exports[FN_COUNT];
};

struct surveyed_loader {
    char *path;
    struct binary binary;
    unsigned version; /* of its newest function */
    struct probe probe;
};

struct surveyed_driver {
    char *source; /* the .icd file, or the variable, that names it */
    struct icd_text text;
    const char *unreadable; /* why its file is, or NULL */
    bool is_misnamed;       /* loaders pass over a file of this name */
    struct probe probe, unmasked;
};

struct surveyed_program {
    const char *path; /* NULL without one */
    /* The imports are also those of its libraries. The exports are those of its libraries. */
    struct binary binary;
    char *loader;         /* the one that it will get; NULL if none */
    char *missing_loader; /* the name of one that it needs and will not get */
};

struct survey {
    enum trace_os os;
    struct surveyed_program program;
    char *header; /* NULL if there is none */
    unsigned header_version;
    char *link; /* the file that -lOpenCL finds; NULL if there is none */
    bool link_dangles;
    VECTOR(struct surveyed_loader) loaders; /* in the order of search, the program's first */
    char *vendors;                          /* where drivers are registered */
    const char *vendors_error;              /* why that cannot be read, or NULL */
    const char *vendors_variable;           /* the one that chose the place, or NULL */
    VECTOR(struct surveyed_driver) drivers;
};

/* `program` may be NULL. False, having said why, if it cannot be read. Free the survey anyway. */
bool survey_take(struct survey *survey, const char *program, uint64_t limit_ms);
void survey_free(struct survey *survey);

/* The loader that the program, or any program, gets; NULL if there is none. */
const struct surveyed_loader *survey_loader(const struct survey *survey);
/* From "OpenCL 1.2 ..." */
unsigned platform_version(const struct probed_platform *platform);

/* For printf: "%u.%u" */
#define VERSION_PARTS(version) (version) / 100, (version) / 10 % 10

#endif
