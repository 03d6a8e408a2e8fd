/* The lines, or words, in which two texts differ. */
#ifndef DECODER_DIFF_LINES_H
#define DECODER_DIFF_LINES_H

#include "decoder/read/call.h"
#include "decoder/support/memory.h"

enum { SHORT_TEXT = 200 };

/* A line that only one side has. */
struct line {
    unsigned side;
    uint32_t number; /* from 1 */
    const char *text;
    size_t size;
    size_t column; /* where it parts from the line that replaces it; otherwise 0 */
};

struct text_difference {
    char *texts[2];
    bool by_words; /* a long answer on one line, such as a list of extensions */
    VECTOR(struct line) lines;
};

/* False where the argument is no text, or is short enough to be shown whole. */
bool compare_texts(struct call *const calls[2], unsigned position, struct text_difference *result);
void text_difference_free(struct text_difference *difference);

#endif
