/* Decides whether a file is a trace that this release can read. */
#ifndef DECODER_READ_HEADER_H
#define DECODER_READ_HEADER_H

#include "cltrace/format.h"

enum header_state {
    HEADER_INTACT,
    HEADER_DAMAGED, /* the fields that reading depends on have been given usable values */
    HEADER_EMPTY,
    HEADER_CUT_SHORT,
    HEADER_FOREIGN,
    HEADER_NEWER,
};

enum header_state header_read(int file, struct trace_header *header);

#endif
