/* The moments that a timeline points at: errors, changes of FP state, faults, gaps, commands that
 * may not have finished, and the end. */
#ifndef DECODER_TIMELINE_MARKS_H
#define DECODER_TIMELINE_MARKS_H

#include "decoder/model/activity.h"
#include "decoder/read/word_map.h"
#include "decoder/symbols/symbols.h"

enum mark_kind { MARK_ERROR, MARK_FP, MARK_FAULT, MARK_GAP, MARK_UNFINISHED, MARK_END };

/* Its texts are escaped, and last only while it is being told. */
struct mark {
    enum mark_kind kind;
    uint64_t time_ns;
    uint32_t thread; /* 0 for the whole process */
    uint64_t call;   /* its index; 0 for none, or a callback */
    const char *name;
    const char *detail; /* may have several lines */
};

struct marker {
    enum trace_arch arch;
    struct symbols *symbols;
    struct word_map fp_controls;       /* by thread: the last seen, inverted so that none is 0 */
    struct word_map unfinished_queues; /* those that have their mark */
    void (*tell)(void *state, const struct mark *mark);
    void *state;
};

/* "error", "fp" */
const char *mark_kind_name(enum mark_kind kind);

void marker_observe(struct marker *marker, const struct event *event);
/* For one that has no times. The mark lies in its enqueue. */
void marker_observe_command(struct marker *marker, const struct device_command *command);

#endif
