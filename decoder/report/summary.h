/* `cltrace summary`: where the time went, over any number of traces. */
#ifndef DECODER_REPORT_SUMMARY_H
#define DECODER_REPORT_SUMMARY_H

#include "decoder/model/totals.h"
#include "decoder/output/json.h"

/* Each sorts the totals. */
void write_summary(struct writer *out, struct totals *totals);
void write_summary_json(struct writer *out, struct totals *totals);
void json_summary(struct json *json, const char *key, struct totals *totals);

#endif
