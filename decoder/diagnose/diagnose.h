/* The findings of a trace, in one pass and in memory that follows its objects. */
#ifndef DECODER_DIAGNOSE_DIAGNOSE_H
#define DECODER_DIAGNOSE_DIAGNOSE_H

#include "decoder/diagnose/finding.h"
#include "decoder/read/trace.h"

/* Reads the trace to its end, and adds its findings to the list, which it leaves sorted. One that
 * an earlier trace gave too is counted there. The findings outlast the trace.
 * Returns how the run ended, in words that are safe to show, for free(). */
char *diagnose_trace(struct trace *trace, struct findings *findings);

#endif
