/* `cltrace extract`: what a program gave its compilers, and what they answered, as files. A name
 * is made of fixed words and numbers, never of text from the trace. */
#ifndef DECODER_EXTRACT_EXTRACT_H
#define DECODER_EXTRACT_EXTRACT_H

#include "decoder/output/writer.h"
#include "decoder/read/trace.h"

/* Lists each file on `out`. Stops, having said why, at the first that cannot be written. */
bool extract_programs(struct trace *trace, const char *folder, struct writer *out);

#endif
