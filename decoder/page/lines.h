/* The text of a run's calls. A call's line is cut at its commas, and pieces and whole lines are
 * each stored once, so a loop costs little more than its times. */
#ifndef DECODER_PAGE_LINES_H
#define DECODER_PAGE_LINES_H

#include "decoder/page/packing.h"
#include "decoder/symbols/symbols.h"

struct page_lines {
    enum trace_arch arch;
    struct symbols *symbols;
    struct dictionary strings, lines;
    struct word_map fp_strings, site_strings; /* numbers in `strings`, plus 1 */
    struct writer *text;                      /* the next string: escaped, and of one line */
    struct writer *line, *call;
    size_t budget;     /* in bytes */
    uint64_t stripped; /* calls whose arguments were left out to keep within it */
};

void page_lines_open(struct page_lines *lines, enum trace_arch arch, struct symbols *symbols,
                     size_t budget);
void page_lines_close(struct page_lines *lines);

/* The number of the string that was written to `text`. */
uint32_t page_string(struct page_lines *lines);
/* The number of this call's line. `kernel` is the name of the one that it is about, or NULL. */
uint32_t page_line(struct page_lines *lines, uint32_t track, const struct call *call,
                   const char *kernel);

/* Members of the open object. */
void json_page_lines(struct json *json, const struct page_lines *lines);

#endif
