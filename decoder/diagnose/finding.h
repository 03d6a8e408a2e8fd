/* What `diagnose` and `doctor` conclude: a cause, its evidence and a fix. Every text is escaped as
 * it is added, so formats may be given anything from a trace or a file. */
#ifndef DECODER_DIAGNOSE_FINDING_H
#define DECODER_DIAGNOSE_FINDING_H

#include <stdbool.h>
#include <stdint.h>

#include "decoder/support/memory.h"

enum finding_kind {
#define FINDING(name, id) FINDING_##name,
#include "decoder/diagnose/findings.def"
#undef FINDING
    FINDING_KIND_COUNT
};

enum { FINDING_MOST_CALLS = 10 };

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE };

typedef VECTOR(char *) text_lines;

struct finding {
    enum finding_kind kind;
    enum severity severity;
    bool ended_run;         /* it is why the program died or gave up */
    bool led_to_crash;      /* and it did so by way of a crash that has its own finding */
    uint64_t count;         /* how often it happened; starts at 1 */
    VECTOR(uint64_t) calls; /* the indices of the first few calls concerned */
    char *trace;            /* the trace's path; NULL for a finding that comes from none */
    uint64_t other_traces;  /* how many more gave the same finding */
    char *message;
    text_lines evidence, fix;
    size_t arrival; /* keeps the sort stable */
};

/* Starts zeroed. */
struct findings {
    VECTOR(struct finding *) list;
};

#define FINDING_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

/* The message is the cause, in a sentence or two. The finding lasts until findings_free. */
struct finding *findings_add(struct findings *findings, enum finding_kind kind,
                             enum severity severity, const char *format, ...) FINDING_FORMAT(4);
/* Adds to the end of the message. */
void finding_extend(struct finding *finding, const char *format, ...) FINDING_FORMAT(2);
/* Each adds one line. */
void finding_evidence(struct finding *finding, const char *format, ...) FINDING_FORMAT(2);
void finding_fix(struct finding *finding, const char *format, ...) FINDING_FORMAT(2);
/* Adds the first lines of a text such as a log to the evidence, indented. */
void finding_quote(struct finding *finding, const char *text, size_t most_lines);
/* Repeats, 0, and all but the first few are ignored. */
void finding_add_call(struct finding *finding, uint64_t index);

/* Moves one trace's findings into the list. One that is there already is only counted. */
void findings_take(struct findings *findings, struct findings *taken, const char *trace);
/* Puts the likeliest root cause first. */
void findings_sort(struct findings *findings);
bool findings_have_error(const struct findings *findings);
void findings_free(struct findings *findings);
void text_lines_free(text_lines *lines);

/* "fp-trap", "error" */
const char *finding_id(enum finding_kind kind);
const char *severity_name(enum severity severity);

#endif
