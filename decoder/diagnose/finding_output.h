/* Findings as text and as JSON. */
#ifndef DECODER_DIAGNOSE_FINDING_OUTPUT_H
#define DECODER_DIAGNOSE_FINDING_OUTPUT_H

#include "decoder/diagnose/finding.h"
#include "decoder/output/json.h"

void write_finding(struct writer *out, const struct finding *finding, bool name_trace);
/* Each of them and a tally, or "No findings." */
void write_findings(struct writer *out, const struct findings *findings, bool name_traces);
/* The member "findings" of the open object. */
void json_findings(struct json *json, const struct findings *findings);
/* An object with only that member. */
void write_findings_json(struct writer *out, const struct findings *findings);

#endif
