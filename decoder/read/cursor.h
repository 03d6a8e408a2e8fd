/* Takes values from untrusted bytes. Past the end it gives zeros and remembers the failure, so
 * that a record needs one check, after its last field. */
#ifndef DECODER_READ_CURSOR_H
#define DECODER_READ_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cltrace/change.h"

struct cursor {
    const uint8_t *at, *end;
    bool failed;
};

static inline uint8_t take_byte(struct cursor *cursor)
{
    if (__builtin_expect(cursor->at < cursor->end, 1))
        return *cursor->at++;
    cursor->failed = true;
    return 0;
}

static inline uint64_t take_varint(struct cursor *cursor)
{
    uint64_t value = take_byte(cursor);
    if (__builtin_expect(value < 0x80, 1))
        return value;
    value &= 0x7f;
    for (unsigned shift = 7; shift < 64; shift += 7) {
        uint8_t byte = take_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

/* Gives the word that `word` changes to. */
static inline __attribute__((always_inline)) uint64_t
take_change(struct cursor *cursor, struct recent_words *recent, uint64_t word)
{
    const uint8_t *start = cursor->at;
    uint64_t code = take_varint(cursor);
    word += zigzag_decode(code);
    if (__builtin_expect(cursor->at - start <= 1, 1))
        return word;
    if (cursor->at[-1] == 0) {
        cursor->failed |= !recent_reaches(recent, code);
        word = recent_at(recent, code);
    } else if (code < FAR_DELTA) {
        return word;
    }
    recent_add(recent, word);
    return word;
}

/* A cursor over the next `size` bytes; an empty one if there are fewer. */
static inline struct cursor take_span(struct cursor *cursor, uint64_t size)
{
    if (size > (uint64_t)(cursor->end - cursor->at)) {
        cursor->failed = true;
        size = 0;
    }
    struct cursor span = {cursor->at, cursor->at + size, cursor->failed};
    cursor->at = span.end;
    return span;
}

/* Up to 8 little-endian bytes, zero-extended. */
static inline uint64_t load_word(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    if (size >= sizeof word)
        memcpy(&word, bytes, sizeof word);
    else if (size == sizeof(uint32_t))
        memcpy(&word, bytes, sizeof(uint32_t));
    else
        memcpy(&word, bytes, size);
    return word;
}

static inline uint64_t take_u64(struct cursor *cursor)
{
    struct cursor span = take_span(cursor, sizeof(uint64_t));
    return span.failed ? 0 : load_word(span.at, sizeof(uint64_t));
}

#endif
