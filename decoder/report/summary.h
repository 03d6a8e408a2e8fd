/* `cltrace summary`: calls, errors and time by function, over any number of traces. */
#ifndef DECODER_REPORT_SUMMARY_H
#define DECODER_REPORT_SUMMARY_H

#include "decoder/model/totals.h"
#include "decoder/output/writer.h"

/* Both sort the totals. */
void write_summary(struct writer *out, struct totals *totals);
void write_summary_json(struct writer *out, struct totals *totals);

#endif
