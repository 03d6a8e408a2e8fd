/* What one call means, as a few numbers that two runs of a program have in common. This is where
 * it is decided what a comparison ignores: addresses, times, widths and what depends on timing. */
#ifndef DECODER_DIFF_MEANING_H
#define DECODER_DIFF_MEANING_H

#include "decoder/output/value.h"
#include "decoder/support/memory.h"

enum { POSITIONS = CALL_RESULT + 1 };

struct mention {
    struct handle handle;
    uint8_t position;
    bool created;
};

/* Sets of positions, one bit each. */
struct position_sets {
    uint32_t valued;  /* those with an entry in `values`; the others are NULL, empty or ignored */
    uint32_t pointed; /* addresses and outputs that are not NULL */
    uint32_t outputs;
    uint32_t texts;  /* sources, options and names */
    uint32_t fitted; /* sizes that only had to hold an answer or a pointer, and did */
};

struct meaning {
    uint32_t key; /* the function, and which question it asks or which kernel argument it sets */
    struct position_sets sets;
    uint32_t values[POSITIONS];
    VECTOR(struct mention) mentions; /* by rising position */
};

struct interpreter;

struct interpreter *interpreter_open(void);
void interpreter_close(struct interpreter *interpreter);

/* Valid until the next use. NULL for a poll, since timing decides how often that is made. */
const struct meaning *interpret(struct interpreter *interpreter, const struct call *call);

/* Whether the parameter is part of the key. */
bool is_key_param(const struct api_param *param);
/* The strings of a list as the compiler sees them, or a single string. For free(). */
char *joined_text(const struct call *call, unsigned position, size_t *size);

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 32;
}

#endif
