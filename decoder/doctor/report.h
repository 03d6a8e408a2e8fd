/* What `cltrace doctor` prints: the survey, then the findings. */
#ifndef DECODER_DOCTOR_REPORT_H
#define DECODER_DOCTOR_REPORT_H

#include "decoder/doctor/survey.h"
#include "decoder/output/writer.h"

void write_doctor(struct writer *out, const struct survey *survey, const struct findings *findings);
void write_doctor_json(struct writer *out, const struct survey *survey,
                       const struct findings *findings);

#endif
