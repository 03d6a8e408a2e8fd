/* The one block that the tool itself records. */
#ifndef DECODER_WRITE_RUN_END_H
#define DECODER_WRITE_RUN_END_H

#include <stdint.h>
#include <stdio.h>

#include "decoder/write/compact.h"

/* A whole stream, with thread 0's `run_end` note at that time. */
void write_run_end_stream(FILE *file, uint32_t stream, const struct run_end *end, uint64_t ticks);

#endif
