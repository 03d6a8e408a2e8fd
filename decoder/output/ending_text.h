/* How a run ended, in words. */
#ifndef DECODER_OUTPUT_ENDING_TEXT_H
#define DECODER_OUTPUT_ENDING_TEXT_H

#include "decoder/model/ending.h"
#include "decoder/output/writer.h"

/* "exited with status 207, after SIGFPE FPE_FLTINV (...) inside call 1, clGetPlatformIDs" */
void write_ending(struct writer *out, const struct ending *ending);

#endif
