/* Finds the right name that a mistyped word most likely meant. */
#ifndef DECODER_SUPPORT_NEAREST_H
#define DECODER_SUPPORT_NEAREST_H

#include <stddef.h>

struct nearest {
    const char *word;
    size_t length;
    const char *best; /* NULL while no name is near enough */
    size_t distance;
};

struct nearest nearest_start(const char *word, size_t length);
void nearest_offer(struct nearest *nearest, const char *name);

#endif
