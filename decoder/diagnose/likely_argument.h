/* Which argument of a call is wrong, from its status and what is known of its objects. */
#ifndef DECODER_DIAGNOSE_LIKELY_ARGUMENT_H
#define DECODER_DIAGNOSE_LIKELY_ARGUMENT_H

#include "decoder/diagnose/words.h"

struct likely_cause {
    const char *reason; /* a clause, such as "command_queue is NULL"; NULL if there is none */
    const char *fix;
};

struct likely_cause likely_cause_of(struct diagnosis *diagnosis, const struct call *call);
/* A clause about an argument that is no object or points nowhere; NULL if none is. */
const char *words_bad_pointer(struct diagnosis *diagnosis, const struct call *call);
/* "argument 0 (global int *a)": one that takes a buffer and was given something else, which goes to
 * `found`. NULL if there is none. */
const char *words_bufferless_argument(struct diagnosis *diagnosis, const struct pending *launch,
                                      bool counts_null, const struct kernel_arg **found);
/* Adds a fix if the launch is so large that two 32-bit sizes may have been read as one. */
void suspect_narrow_sizes(struct finding *finding, const struct pending *launch);

#endif
