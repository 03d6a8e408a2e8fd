/* `cltrace timeline`: the Trace Event format of Perfetto and Chromium, written as it is read. */
#ifndef DECODER_TIMELINE_TRACE_EVENTS_H
#define DECODER_TIMELINE_TRACE_EVENTS_H

#include "decoder/output/writer.h"

/* False, having said why, if a trace cannot be read. */
bool write_trace_events(struct writer *out, char *const *paths, size_t count);

#endif
