/* A second reader of a finished trace, which runs ahead to find how long calls end. It costs
 * nothing until it is asked, and then at most one more pass. */
#ifndef DECODER_REPORT_LOOKAHEAD_H
#define DECODER_REPORT_LOOKAHEAD_H

#include "decoder/read/trace.h"

struct lookahead;

struct lookahead *lookahead_open(const struct trace *trace);
void lookahead_close(struct lookahead *lookahead);

/* This open call as it will have ended, for call_release. Ask in order of index. NULL for a
 * callback, for a call with few others during it, and for a trace that may still change. */
struct call *lookahead_find_end(struct lookahead *lookahead, const struct call *open);

#endif
