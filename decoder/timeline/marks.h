/* The moments that a timeline points at: errors, changes of FP state, faults, gaps and the end. */
#ifndef DECODER_TIMELINE_MARKS_H
#define DECODER_TIMELINE_MARKS_H

#include "decoder/read/word_map.h"
#include "decoder/symbols/symbols.h"

enum mark_kind { MARK_ERROR, MARK_FP, MARK_FAULT, MARK_GAP, MARK_END };

/* Its texts are escaped, and last only while it is being told. */
struct mark {
    enum mark_kind kind;
    uint64_t time_ns;
    uint32_t thread;         /* 0 for the whole process */
    const struct call *call; /* or NULL */
    const char *name;
    const char *detail; /* may have several lines */
};

struct marker {
    enum trace_arch arch;
    struct symbols *symbols;
    struct word_map fp_controls; /* by thread: the last seen, inverted so that none is 0 */
    void (*tell)(void *state, const struct mark *mark);
    void *state;
};

/* "error", "fp" */
const char *mark_kind_name(enum mark_kind kind);

void marker_observe(struct marker *marker, const struct event *event);

#endif
