/* One run's calls, timeline and sources, for the page. Past its limit it keeps the first and the
 * last calls, and between them those that failed or took long; the rest are summed by time. */
#ifndef DECODER_PAGE_LISTING_H
#define DECODER_PAGE_LISTING_H

#include "decoder/output/json.h"
#include "decoder/read/trace.h"

/* What an earlier reading found, and how much to keep. */
struct listing_plan {
    uint64_t total; /* of calls and callbacks */
    uint64_t limit;
    uint64_t duration_ns;
    uint64_t threads;
    uint64_t focus; /* the calls around this index are kept too; or 0 */
};

/* Reads the trace to its end, and adds members to the open object. */
void json_listing(struct json *json, struct trace *trace, struct listing_plan plan);

#endif
