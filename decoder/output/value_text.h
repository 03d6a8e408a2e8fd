/* Values and calls as text. */
#ifndef DECODER_OUTPUT_VALUE_TEXT_H
#define DECODER_OUTPUT_VALUE_TEXT_H

#include "decoder/output/value.h"
#include "decoder/output/writer.h"

/* As `limit`: cut no string, bytes or list. */
#define TEXT_WHOLE SIZE_MAX
enum { TEXT_DEFAULT_LIMIT = 96 };

/* "queue#1", or "NULL" */
void write_handle(struct writer *out, struct handle handle);
/* "CL_SUCCESS", or the number where it has no name */
void write_status(struct writer *out, int32_t status);
/* A value without parts, or a key. Strings are cut after `limit` bytes. */
void write_value(struct writer *out, const struct value *value, size_t limit);
/* An argument's value, or with CALL_RESULT the return value. Options and answers get a longer
 * limit than sources. */
void write_argument(struct writer *out, const struct call *call, unsigned position, size_t limit);
/* "clGetPlatformIDs(num_entries=0, platforms=NULL, num_platforms=>2)": `=>` marks an output. */
void write_call(struct writer *out, const struct call *call, size_t limit);
/* "CL_SUCCESS", "context#1", "NULL, CL_INVALID_VALUE", "never returned" */
void write_outcome(struct writer *out, const struct call *call);

#endif
