#include "decoder/diagnose/icd_text.h"

#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The first flaw met is the one that is told. */
static void blame(struct icd_text *icd, bool guilty, const char *flaw)
{
    if (guilty && !icd->flaw)
        icd->flaw = flaw;
}

/* For free(). Of UTF-16 it keeps the bytes that are not 0, which is right for an ASCII name. */
static char *without_encoding(struct icd_text *icd, const char *bytes, size_t size)
{
    char *text = duplicate(bytes, size);
    size_t mark = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ? 2 : 0;
    bool is_wide =
        mark || (size >= 4 && !text[0] == !text[2] && !text[1] == !text[3] && !text[0] != !text[1]);
    blame(icd, is_wide, "is saved as UTF-16, which loaders cannot read");
    if (starts_with(text, "\xef\xbb\xbf")) {
        mark = 3;
        blame(icd, true,
              "starts with a byte order mark (BOM), which the loader takes as part of the name");
    }
    size_t length = 0;
    for (size_t i = mark; i < size; i++)
        if (bytes[i] || !is_wide)
            text[length++] = bytes[i];
    text[length] = '\0';
    return text;
}

static char *first_named_line(struct icd_text *icd, char *text)
{
    char *line = text + strspn(text, " \t\r\n");
    while (*line == '#') {
        blame(icd, true, "starts with a comment, which the loader takes for the library's name");
        line += strcspn(line, "\r\n");
        line += strspn(line, " \t\r\n");
    }
    size_t skipped = (size_t)(line - text);
    blame(icd, memchr(text, '\n', skipped), "starts with a blank line");
    blame(icd, skipped, "has leading whitespace, which the loader takes as part of the name");
    return line;
}

static void trim_end(struct icd_text *icd, char *line)
{
    size_t whole = strlen(line), length = whole;
    for (;;) {
        if (length && strchr(" \t", line[length - 1]))
            length--;
        else if (length >= 2 && starts_with(line + length - 2, NO_BREAK_SPACE))
            length -= 2;
        else
            break;
    }
    line[length] = '\0';
    blame(icd, length < whole,
          "has trailing spaces or other whitespace, which the loader takes as part of the name");
}

static char *without_quotes(struct icd_text *icd, char *line)
{
    size_t length = strlen(line);
    if (length < 2 || !strchr("\"'", *line) || line[length - 1] != *line)
        return line;
    blame(icd, true, "has quotes, which the loader takes as part of the name");
    line[length - 1] = '\0';
    return line + 1;
}

struct icd_text icd_text_read(const char *bytes, size_t size)
{
    if (size >= 4 && memcmp(bytes, "\177ELF", 4) == 0)
        return (struct icd_text){.flaw = "is a library itself, not a text file that names one"};
    struct icd_text icd = {0};
    char *text = without_encoding(&icd, bytes, size);
    char *line = first_named_line(&icd, text);
    char *end = line + strcspn(line, "\r\n");
    bool goes_on = end[0] && end[1];
    blame(&icd, *end == '\r',
          "has a carriage return (a Windows CRLF line ending), which the loader takes as part of "
          "the name");
    *end = '\0';
    trim_end(&icd, line);
    line = without_quotes(&icd, line);
    blame(&icd, goes_on,
          "has more than one line, which ocl-icd accepts but not the Khronos loader");
    if (*line)
        icd.library = duplicate(line, strlen(line));
    else
        icd.flaw = "is empty: it names no library";
    free(text);
    return icd;
}

void finding_fix_icd_text(struct finding *finding, const char *path, const struct icd_text *text)
{
    if (text->library)
        finding_fix(finding, "Save %s as plain text with a Unix line ending and only this line: %s",
                    path, text->library);
    else
        finding_fix(finding, "Put the name of the driver's library in %s, or reinstall the driver.",
                    path);
}
