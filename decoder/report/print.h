/* `cltrace print`: a trace's calls and notes, in order of entry. */
#ifndef DECODER_REPORT_PRINT_H
#define DECODER_REPORT_PRINT_H

#include "decoder/output/writer.h"
#include "decoder/read/trace.h"
#include "decoder/report/filter.h"

/* Zeroed, these are the defaults. */
struct print_options {
    bool json;
    bool whole;     /* cut no string, list or backtrace */
    bool sites;     /* with a recorded backtrace, that too */
    bool times;     /* when each call began */
    bool all_notes; /* bookkeeping too, such as modules */
    struct filter filter;
};

struct printer;

/* Keeps all three pointers. Close it before the trace. */
struct printer *printer_open(struct trace *trace, const struct print_options *options,
                             struct writer *out);
void printer_close(struct printer *printer);

/* Prints all that the trace holds so far. True when a trace opened with TRACE_FOLLOW may get more:
 * pause, then call again. A call that stays open over a pause is shown as still running. */
bool printer_catch_up(struct printer *printer);

#endif
