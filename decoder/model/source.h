/* What can be read from a program's OpenCL C text without compiling it. Macros are not expanded,
 * so an answer is a good guess for explaining a failure, and never a reason to report one. */
#ifndef DECODER_MODEL_SOURCE_H
#define DECODER_MODEL_SOURCE_H

#include "decoder/model/objects.h"

/* The text of the program that this object is or comes from, with comments blanked, for free().
 * It is empty if the trace does not have it. */
char *source_of(const struct object *object);

/* The first use of an identifier at or after `from`, which lies in `source`; NULL if none. */
const char *source_find_word(const char *source, const char *from, const char *word);

struct source_span {
    const char *start;
    int length;
};

/* Steps through the kernels' names. `*cursor` starts as the source. */
bool source_next_kernel(const char *source, const char **cursor, struct source_span *name);

/* The number of a kernel's parameters, or -1 unless it is defined exactly once. Where `position`
 * is below that, `*declaration` is that parameter, for free(); otherwise it is NULL. */
int source_kernel_parameter(const char *source, const char *kernel, uint64_t position,
                            char **declaration);
/* The size that clSetKernelArg takes for such a parameter; 0 if unknown. */
size_t source_parameter_size(const char *declaration, size_t pointer_size);

#endif
