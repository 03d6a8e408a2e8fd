/* Goes over an argument's bytes before a kernel and again after it, and tells what the kernel
 * changed. In between it keeps a fingerprint of each cell: one value, or in a large buffer as many
 * as hold the table to 16 MiB. */
#ifndef SHIM_ACT_CHECKSUMS_SURVEY_H
#define SHIM_ACT_CHECKSUMS_SURVEY_H

#include <stdbool.h>

#include "cltrace/hash.h"

/* A multiple of every cell, vector and pixel. */
enum { SURVEY_PIECE_SIZE = 3 << 20 };

struct element {
    uint8_t size; /* of one scalar; 0 if unknown */
    bool is_floating;
    bool is_padded; /* a vector of three, which takes the room of four */
};

struct oddities {
    uint64_t nans, infinities;
};

struct survey {
    XXH3_state_t hashing;
    struct element element;
    uint64_t size, position;
    size_t cell_size;
    struct cell *cells;
    bool is_after;

    uint64_t hash_before, hash, changes;
    struct oddities before, added;
    uint64_t first_added; /* counted in scalars */
};

/* False when memory has run out. */
bool survey_start(struct survey *survey, uint64_t size, struct element element);
/* Takes the next SURVEY_PIECE_SIZE bytes or the last ones, and may change them. After the last it
 * starts over, with the bytes after the kernel. */
void survey_add(struct survey *survey, uint8_t *bytes, size_t size);
/* Also for one that is all zeros. The results stay. */
void survey_end(struct survey *survey);

#endif
