/* The file that -o names. It gets its new contents in one step, or keeps its old ones. */
#ifndef TOOLS_CLTRACE_OUTPUT_FILE_H
#define TOOLS_CLTRACE_OUTPUT_FILE_H

#include "decoder/output/writer.h"

/* False, having said why, when it could not write all that it should. */
typedef bool output_producer(struct writer *out, const void *state);

/* Refuses to replace a trace. A pipe or device is written to as it is. Returns the exit status. */
int write_output_file(const char *path, output_producer *produce, const void *state);

#endif
