/* Lines up two sequences around what was inserted, dropped or changed. It is Myers' search for
 * the furthest point on each diagonal, with substitution as a third edit, run from one stretch of
 * agreement to the next. The work is bounded by a constant for each item, so on long and very
 * unlike sequences the result is valid but need not be the shortest. */
#ifndef DECODER_DIFF_ALIGN_H
#define DECODER_DIFF_ALIGN_H

#include <stdbool.h>
#include <stdint.h>

#include "decoder/support/memory.h"

/* Items of one key may be paired though their contents differ. Equal contents imply equal keys. */
struct item {
    uint32_t key;
    uint32_t content;
};

struct sequence {
    const struct item *items;
    uint32_t count;
    bool cut_short; /* what the other has beyond its end costs nothing */
};

/* `count` items of each sequence are paired, from these positions on. */
struct pairing {
    uint32_t a, b, count;
};

struct alignment {
    VECTOR(struct pairing) pairings; /* rising in both sequences; the caller frees them */
    uint64_t work;                   /* items and diagonals looked at */
};

/* `effort` is the work allowed beyond the constant for each item. */
struct alignment align(struct sequence a, struct sequence b, uint32_t effort);

enum { ALIGN_FULL_EFFORT = 1 << 23 };

/* Adds to the end, joining the last pairing where this continues it. */
void alignment_append(struct alignment *alignment, struct pairing pairing);

#endif
