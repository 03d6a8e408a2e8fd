#include "decoder/output/units.h"

#include <time.h>

enum { LONGEST_QUANTITY = 32 };

/* Three significant digits, cut and not rounded. Built backwards, and without printf, because
 * `print` writes one for each call. `units` ends with NULL. */
static inline void write_quantity(struct writer *out, uint64_t amount, uint64_t step,
                                  const char *const *units, size_t width)
{
    uint64_t hundredths = 0;
    unsigned decimals = 0;
    for (; amount >= step && units[1]; units++) {
        hundredths = amount % step * 100 / step;
        amount /= step;
        decimals = (unsigned)(amount < 10) + (unsigned)(amount < 100);
    }
    char text[LONGEST_QUANTITY];
    char *end = text + sizeof text;
    char *start = end;
    *--start = ' ';
    if (decimals == 2)
        *--start = (char)('0' + hundredths % 10);
    if (decimals > 0) {
        *--start = (char)('0' + hundredths / 10);
        *--start = '.';
    }
    do
        *--start = (char)('0' + amount % 10);
    while (amount /= 10);
    size_t length = (size_t)(end - start);
    size_t unit_length = strlen(*units);
    if (width > length + unit_length)
        write_spaces(out, width - length - unit_length);
    write_bytes(out, start, length);
    write_bytes(out, *units, unit_length);
}

void write_duration(struct writer *out, uint64_t ns, size_t width)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    write_quantity(out, ns, 1000, units, width);
}

void write_size(struct writer *out, uint64_t bytes, size_t width)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};
    write_quantity(out, bytes, 1024, units, width);
}

void write_count(struct writer *out, uint64_t count, const char *noun)
{
    write_unsigned(out, count);
    write_char(out, ' ');
    write_text(out, noun);
    if (count != 1)
        write_char(out, 's');
}

void write_date(struct writer *out, uint64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / 1000000000);
    const struct tm *date = gmtime(&seconds);
    char text[LONGEST_QUANTITY];
    if (date)
        write_bytes(out, text, strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", date));
}
