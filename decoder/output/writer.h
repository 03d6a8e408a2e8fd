/* Buffered text for a file or for memory. Only write_escaped, write_quoted and complain are safe
 * for text from a trace. A failed write is remembered, so callers check once, when they close. */
#ifndef DECODER_OUTPUT_WRITER_H
#define DECODER_OUTPUT_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct writer {
    char *next, *end, *buffer;
    FILE *file;
    bool colour;
    int error; /* the errno of the first failed write */
};

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_BAD,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_NAME,
};

/* Has colour if the file is a terminal and NO_COLOR is unset or empty. */
struct writer *writer_open(FILE *file);
void writer_flush(struct writer *out);
/* Leaves the file open. Returns 0, or the errno of the first failed write. */
int writer_close(struct writer *out);

struct writer *writer_open_memory(void);
/* Closes a memory writer and returns its text, for free(). */
char *writer_close_to_text(struct writer *out);

void writer_make_room(struct writer *out, size_t size);

/* Room for `size` bytes at out->next, which the caller then advances. */
static inline char *writer_reserve(struct writer *out, size_t size)
{
    if (__builtin_expect((size_t)(out->end - out->next) < size, 0))
        writer_make_room(out, size);
    return out->next;
}

static inline void write_bytes(struct writer *out, const void *bytes, size_t size)
{
    out->next = (char *)memcpy(writer_reserve(out, size), bytes, size) + size;
}

static inline void write_char(struct writer *out, char character)
{
    write_bytes(out, &character, 1);
}

static inline void write_text(struct writer *out, const char *text)
{
    write_bytes(out, text, strlen(text));
}

void write_format(struct writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void write_spaces(struct writer *out, size_t count);
void write_unsigned(struct writer *out, uint64_t number);
void write_signed(struct writer *out, int64_t number);
/* With 0x, and at least this many digits. */
void write_hex(struct writer *out, uint64_t number, unsigned digits);
/* Two digits a byte, without 0x. */
void write_hex_bytes(struct writer *out, const uint8_t *bytes, size_t size);

/* Controls, characters that reorder or hide text, and bytes that are not UTF-8 become C escapes. */
void write_escaped(struct writer *out, const void *bytes, size_t size);
void write_escaped_text(struct writer *out, const char *text);
/* The same between double quotes, with quotes and backslashes escaped too. */
void write_quoted(struct writer *out, const void *bytes, size_t size);

void write_style_code(struct writer *out, enum style style);

/* Holds until the next style. End with STYLE_PLAIN. */
static inline void write_style(struct writer *out, enum style style)
{
    if (out->colour)
        write_style_code(out, style);
}

static inline void write_styled(struct writer *out, enum style style, const char *text)
{
    write_style(out, style);
    write_text(out, text);
    write_style(out, STYLE_PLAIN);
}

/* One escaped line on stderr, after "cltrace: ". */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
