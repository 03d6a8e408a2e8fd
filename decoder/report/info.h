/* `cltrace info`: the program, its system and drivers, and how the run ended. */
#ifndef DECODER_REPORT_INFO_H
#define DECODER_REPORT_INFO_H

#include "decoder/model/overview.h"
#include "decoder/output/writer.h"

void write_info(struct writer *out, const struct overview *overview);
void write_info_json(struct writer *out, const struct overview *overview);

#endif
