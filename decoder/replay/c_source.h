/* What the parts of the C generator share. A program's body is written first, and says which
 * helpers, constants and variables have to come before it. */
#ifndef DECODER_REPLAY_C_SOURCE_H
#define DECODER_REPLAY_C_SOURCE_H

#include "decoder/read/word_map.h"
#include "decoder/replay/plan.h"

/* In the order in which they are written: each uses only earlier ones. */
enum c_helper {
    HELPER_SET_FP,
    HELPER_STATUS,
    HELPER_ANSWER,
    HELPER_DIFFERENCES,
    HELPER_CHECK,
    HELPER_CHECK_POINTER,
    HELPER_LOG,
    HELPER_ALLOCATE,
    HELPER_OPEN,
    HELPER_FILE,
    HELPER_BOX,
    HELPER_BYTES,
    HELPER_ZERO,
    HELPER_LOAD,
    HELPER_CHECK_DATA,
    HELPER_IDLE,
    HELPER_FREEING,
    HELPER_COUNT,
};

struct c_constant {
    const char *name;
    int64_t value;
};

/* A file beside the program: a term's bytes, or a blob of the trace. */
struct c_file {
    char *name;
    const uint8_t *bytes;
    uint64_t size, hash;
};

struct c_source {
    const struct plan *plan;
    bool uses[HELPER_COUNT];
    bool *is_named; /* for each variable */
    bool uses_removed_function;
    unsigned version;                    /* of OpenCL that the headers are asked for */
    VECTOR(struct c_constant) constants; /* those that some headers lack */
    VECTOR(struct c_file) files;
    struct word_map file_numbers;
    unsigned source_count;
    uint64_t fp;
    bool is_fp_unknown;
};

/* c_helpers.c */
void c_use(struct c_source *source, enum c_helper helper);
void c_write_helpers(struct writer *out, const struct c_source *source);

/* c_terms.c */
void c_write_variable(struct writer *out, struct c_source *source, uint32_t variable);
/* With a space after it, unless it ends in a star. */
void c_write_variable_type(struct writer *out, const struct variable *variable);
void c_write_status(struct writer *out, struct c_source *source, int32_t status);
/* `param` is NULL for the argument of a helper. */
void c_write_term(struct writer *out, struct c_source *source, const struct term *term,
                  const struct api_function *function, const struct api_param *param);
/* As a cast of the variable that points to it. */
void c_write_callee(struct writer *out, struct c_source *source, const struct plan_step *step);
/* Writes the quoted name of a file that will hold these contents. */
void c_write_file_name(struct writer *out, struct c_source *source, struct c_file contents,
                       bool is_source);

/* c_steps.c */
void c_write_step(struct writer *out, struct c_source *source, const struct plan_step *step);

#endif
