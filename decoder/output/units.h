/* Quantities in words. */
#ifndef DECODER_OUTPUT_UNITS_H
#define DECODER_OUTPUT_UNITS_H

#include "decoder/output/writer.h"

/* "850 ns", "31.0 ms", "125 s": right-aligned in `width` columns, which may be 0. */
void write_duration(struct writer *out, uint64_t ns, size_t width);
/* "512 B", "1.50 MiB" */
void write_size(struct writer *out, uint64_t bytes, size_t width);
/* "2026-01-31T09:30:00Z" */
void write_date(struct writer *out, uint64_t unix_ns);
/* "1 call", "2 calls" */
void write_count(struct writer *out, uint64_t count, const char *noun);

#endif
