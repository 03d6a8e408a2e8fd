#include "tools/cltrace/run/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "tools/cltrace/run/output.h"

static bool starts_with_code(const char *text)
{
    return text[0] == '%' && text[1] && strchr("pnhr", text[1]);
}

/* Steps over one literal character, of which a percent sign can be written twice. */
static char take_literal(const char **text)
{
    *text += strncmp(*text, "%%", 2) == 0;
    return *(*text)++;
}

char *output_fixed_path(const char *pattern)
{
    char *path = allocate(strlen(pattern) + 1, 1);
    for (char *next = path; *pattern; *next++ = take_literal(&pattern)) {
        if (starts_with_code(pattern)) {
            free(path);
            return NULL;
        }
    }
    return path;
}

char *pattern_wildcard(const char *pattern, const char *special)
{
    struct writer *out = writer_open_memory();
    while (*pattern) {
        if (starts_with_code(pattern)) {
            write_char(out, '*');
            pattern += 2;
        } else {
            if (strchr(special, *pattern))
                write_char(out, '\\');
            write_char(out, take_literal(&pattern));
        }
    }
    return writer_close_to_text(out);
}

char *pattern_inside(const char *folder, char separator, const char *pattern)
{
    struct writer *out = writer_open_memory();
    for (const char *next = folder; *next && (next[1] || *next != separator); next++)
        write_bytes(out, *next == '%' ? "%%" : next, *next == '%' ? 2 : 1);
    write_format(out, "%c%s", separator, pattern);
    return writer_close_to_text(out);
}
