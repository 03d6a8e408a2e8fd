/* The layout of `cltrace print` as text. */
#ifndef DECODER_REPORT_PRINT_TEXT_H
#define DECODER_REPORT_PRINT_TEXT_H

#include "decoder/report/print.h"
#include "decoder/symbols/symbols.h"

/* One allocation, for free(). */
struct text_printer *text_printer_open(const struct print_options *options, struct symbols *symbols,
                                       const struct trace_header *header, struct writer *out);
void print_text(struct text_printer *printer, const struct event *event);

#endif
