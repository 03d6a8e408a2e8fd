/* Quick, silent questions about a file that may be a trace. */
#ifndef DECODER_READ_PEEK_H
#define DECODER_READ_PEEK_H

#include <stdbool.h>

#include "cltrace/format.h"

/* False unless it is a regular file with an intact header of a version that this release reads. */
bool trace_peek_header(const char *path, struct trace_header *header);
bool trace_writer_lives(const char *path);

#endif
