/* A diff as text and as JSON, and the words that both use. */
#ifndef DECODER_DIFF_REPORT_H
#define DECODER_DIFF_REPORT_H

#include "decoder/diff/diff.h"
#include "decoder/output/writer.h"

void write_diff(struct writer *out, const struct diff *diff);
void write_diff_json(struct writer *out, const struct diff *diff);

/* The function with its question or kernel argument: "clGetDeviceInfo(CL_DEVICE_NAME)". */
void write_subject(struct writer *out, const struct call *call);
/* What kind of difference it is, in a few words. */
void write_headline(struct writer *out, const struct difference *difference);
/* The status, or the fault that stopped the call, and the exceptions that it raised. */
void write_result(struct writer *out, const struct digest *digest, const struct call *call,
                  uint32_t step);
/* One side of a difference in FP state or status. */
void write_side(struct writer *out, const struct diff *diff, const struct difference *difference,
                unsigned side);

const char *position_name(const struct call *call, unsigned position);

#endif
