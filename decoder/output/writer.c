#include "decoder/output/writer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "decoder/output/unicode.h"
#include "decoder/support/memory.h"
#include "decoder/support/progress.h"

enum { FILE_BUFFER_SIZE = 64 << 10, MEMORY_BUFFER_SIZE = 128, MAX_DIGITS = 20 };

static const char hex_digits[] = "0123456789abcdef";

static void resize(struct writer *out, size_t used, size_t capacity)
{
    out->buffer = reallocate(out->buffer, capacity, 1);
    out->next = out->buffer + used;
    out->end = out->buffer + capacity;
}

static bool wants_colour(FILE *file)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if ((no_color && *no_color) || (terminal && strcmp(terminal, "dumb") == 0))
        return false;
    return isatty(fileno(file));
}

struct writer *writer_open(FILE *file)
{
    struct writer *out = allocate(1, sizeof *out);
    out->file = file;
    out->colour = wants_colour(file);
    resize(out, 0, FILE_BUFFER_SIZE);
    return out;
}

struct writer *writer_open_memory(void)
{
    struct writer *out = allocate(1, sizeof *out);
    resize(out, 0, MEMORY_BUFFER_SIZE);
    return out;
}

void writer_flush(struct writer *out)
{
    if (!out->file)
        return;
    size_t size = (size_t)(out->next - out->buffer);
    if (size)
        progress_make_way(out->file);
    if (!out->error && (fwrite(out->buffer, 1, size, out->file) != size || fflush(out->file) != 0))
        out->error = errno ? errno : EIO;
    out->next = out->buffer;
}

void writer_make_room(struct writer *out, size_t size)
{
    writer_flush(out);
    size_t used = (size_t)(out->next - out->buffer);
    if ((size_t)(out->end - out->next) < size)
        resize(out, used, 2 * used + size);
}

int writer_close(struct writer *out)
{
    writer_flush(out);
    int error = out->error;
    free(out->buffer);
    free(out);
    return error;
}

char *writer_close_to_text(struct writer *out)
{
    write_char(out, '\0');
    char *text = out->buffer;
    free(out);
    return text;
}

__attribute__((format(printf, 2, 0))) static void
write_arguments(struct writer *out, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0) {
        size_t room = (size_t)length + 1;
        vsnprintf(writer_reserve(out, room), room, format, again);
        out->next += length;
    }
    va_end(again);
}

void write_format(struct writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_arguments(out, format, arguments);
    va_end(arguments);
}

void write_spaces(struct writer *out, size_t count)
{
    out->next = (char *)memset(writer_reserve(out, count), ' ', count) + count;
}

static size_t digit_count(uint64_t number)
{
    size_t count = 1;
    for (uint64_t limit = 10; count < MAX_DIGITS && number >= limit; limit *= 10)
        count++;
    return count;
}

void write_unsigned(struct writer *out, uint64_t number)
{
    if (number < 10) {
        write_char(out, (char)('0' + number));
        return;
    }
    size_t length = digit_count(number);
    char *digit = writer_reserve(out, length) + length;
    out->next = digit;
    for (; number >= 10; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--digit = (char)('0' + pair % 10);
        *--digit = (char)('0' + pair / 10);
    }
    if (number)
        *--digit = (char)('0' + number);
}

void write_signed(struct writer *out, int64_t number)
{
    if (number < 0)
        write_char(out, '-');
    write_unsigned(out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

static void write_hex_digits(struct writer *out, uint64_t number, unsigned count)
{
    char *digit = writer_reserve(out, count) + count;
    out->next = digit;
    for (; count > 0; count--, number >>= 4)
        *--digit = hex_digits[number & 0xf];
}

void write_hex(struct writer *out, uint64_t number, unsigned digits)
{
    unsigned needed = (unsigned)(67 - __builtin_clzll(number | 1)) / 4;
    write_text(out, "0x");
    write_hex_digits(out, number, needed > digits ? needed : digits);
}

void write_hex_bytes(struct writer *out, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        write_hex_digits(out, bytes[i], 2);
}

static void write_byte_escape(struct writer *out, uint8_t byte)
{
    static const char letters[' '] = {['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    write_char(out, '\\');
    if (byte < sizeof letters && letters[byte]) {
        write_char(out, letters[byte]);
    } else {
        write_char(out, 'x');
        write_hex_digits(out, byte, 2);
    }
}

static void escape(struct writer *out, const uint8_t *bytes, size_t size, bool quoted)
{
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t character = utf8_decode(bytes + at, size - at, &length);
        if (quoted && (character == '"' || character == '\\'))
            write_char(out, '\\');
        if (is_safe_to_show(character)) {
            write_bytes(out, bytes + at, length);
        } else if (length == 1) {
            write_byte_escape(out, bytes[at]);
        } else {
            write_text(out, "\\u");
            write_hex_digits(out, character, 4);
        }
    }
}

void write_escaped(struct writer *out, const void *bytes, size_t size)
{
    escape(out, bytes, size, false);
}

void write_escaped_text(struct writer *out, const char *text)
{
    write_escaped(out, text, strlen(text));
}

void write_quoted(struct writer *out, const void *bytes, size_t size)
{
    write_char(out, '"');
    escape(out, bytes, size, true);
    write_char(out, '"');
}

void write_style_code(struct writer *out, enum style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m",   [STYLE_STRONG] = "\033[0;1m", [STYLE_FAINT] = "\033[0;2m",
        [STYLE_BAD] = "\033[1;31m",  [STYLE_GOOD] = "\033[0;32m",  [STYLE_WARNING] = "\033[0;33m",
        [STYLE_NAME] = "\033[0;36m",
    };
    write_text(out, codes[style]);
}

void complain(const char *format, ...)
{
    struct writer *message = writer_open_memory();
    va_list arguments;
    va_start(arguments, format);
    write_arguments(message, format, arguments);
    va_end(arguments);

    struct writer *errors = writer_open(stderr);
    write_text(errors, "cltrace: ");
    write_escaped(errors, message->buffer, (size_t)(message->next - message->buffer));
    write_char(errors, '\n');
    writer_close(errors);
    writer_close(message);
}
