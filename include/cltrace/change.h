/* How a record says that a word has changed: by its delta, or, where that would be long, by how
 * recently another long change led to the same word. Handles come and go between call sites, so
 * most of them are recent. */
#ifndef CLTRACE_CHANGE_H
#define CLTRACE_CHANGE_H

#include <stdbool.h>

#include "cltrace/format.h"

enum {
    FAR_DELTA = 1 << 14, /* the least zigzag code that takes three bytes */
    RECENT_WORDS = 1024,
    RECENT_INDEX_BITS = 11,
};

/* The words that a block's far changes have led to. */
struct recent_words {
    uint32_t count;
    uint64_t ring[RECENT_WORDS];
};

struct change_writer {
    struct recent_words recent;
    uint16_t count_by_hash[1 << RECENT_INDEX_BITS]; /* may be stale, so the ring is checked */
};

static inline void recent_add(struct recent_words *recent, uint64_t word)
{
    recent->ring[recent->count++ % RECENT_WORDS] = word;
}

/* The latest word is at distance 1. */
static inline bool recent_reaches(const struct recent_words *recent, uint64_t distance)
{
    return distance - 1 < RECENT_WORDS && distance <= recent->count;
}

static inline uint64_t recent_at(const struct recent_words *recent, uint64_t distance)
{
    return recent->ring[(recent->count - distance) % RECENT_WORDS];
}

static __attribute__((noinline, unused)) uint8_t *
change_put_far(struct change_writer *writer, uint8_t *out, uint64_t delta, uint64_t word)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    struct recent_words *recent = &writer->recent;
    uint16_t *seen = &writer->count_by_hash[word * golden_ratio >> (64 - RECENT_INDEX_BITS)];
    uint16_t distance = (uint16_t)(recent->count - *seen);
    bool is_recent = recent_reaches(recent, distance) && recent_at(recent, distance) == word;
    *seen = (uint16_t)recent->count;
    recent_add(recent, word);
    if (!is_recent)
        return varint_put(out, delta);
    /* A needless last byte tells a distance from a delta. */
    out = varint_put(out, distance);
    out[-1] |= 0x80;
    *out = 0;
    return out + 1;
}

/* Writes the change from `*remembered` to `word`, and remembers that. */
static inline __attribute__((always_inline)) uint8_t *
change_put(struct change_writer *writer, uint8_t *out, uint64_t *remembered, uint64_t word)
{
    uint64_t delta = zigzag_encode(word - *remembered);
    *remembered = word;
    if (__builtin_expect(delta < 0x80, 1)) {
        *out = (uint8_t)delta;
        return out + 1;
    }
    return delta < FAR_DELTA ? varint_put(out, delta) : change_put_far(writer, out, delta, word);
}

#endif
