/* A box of bytes in host memory, and the hash that stands for what a program read back. */
#ifndef CLTRACE_REGION_H
#define CLTRACE_REGION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct region {
    uint64_t start;
    uint64_t row_size, rows, slices;
    uint64_t row_pitch, slice_pitch;
};

static inline uint64_t product_or_most(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t sum_or_most(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t region_row_count(const struct region *region)
{
    return product_or_most(region->rows, region->slices);
}

/* Without the gaps between rows. */
static inline uint64_t region_size(const struct region *region)
{
    return product_or_most(region->row_size, region_row_count(region));
}

/* From the first byte to the last. */
static inline uint64_t region_span(const struct region *region)
{
    if (region_size(region) == 0)
        return 0;
    return sum_or_most(sum_or_most(product_or_most(region->slices - 1, region->slice_pitch),
                                   product_or_most(region->rows - 1, region->row_pitch)),
                       region->row_size);
}

/* Rows are counted through all slices. */
static inline uintptr_t region_row(const struct region *region, uint64_t row)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a region with this row has rows
    return (uintptr_t)(region->start + row / region->rows * region->slice_pitch +
                       row % region->rows * region->row_pitch);
}

/* Takes up to `*size` bytes that lie together, from this position of the gapless data. */
static inline uintptr_t region_run(const struct region *region, uint64_t position, size_t *size)
{
    uint64_t column = position % region->row_size;
    if (*size > region->row_size - column)
        *size = (size_t)(region->row_size - column);
    return region_row(region, position / region->row_size) + (uintptr_t)column;
}

static inline uint64_t region_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Not the format's XXH3, because a reproducer has to work it out in a few lines of plain C. */
static inline uint64_t region_hash(const struct region *region)
{
    uint64_t hash = 1;
    for (uint64_t row = 0; row < region_row_count(region); row++) {
        const uint8_t *next = (const uint8_t *)region_row(region, row);
        size_t left = (size_t)region->row_size;
        for (uint64_t word; left >= sizeof word; left -= sizeof word, next += sizeof word) {
            __builtin_memcpy(&word, next, sizeof word);
            hash = region_hash_word(hash, word);
        }
        for (; left > 0; left--)
            hash = region_hash_word(hash, *next++);
    }
    return hash;
}

#endif
