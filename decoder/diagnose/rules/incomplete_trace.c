/* incomplete-trace: records are missing, and with them whatever they would have shown. */
#include "decoder/diagnose/words.h"
#include "decoder/output/event_text.h"

struct gaps {
    bool has[GAP_DAMAGED + 1];
    uint64_t calls[GAP_DAMAGED + 1];
};

static void on_event(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    (void)diagnosis;
    struct gaps *gaps = memory;
    if (event->kind == EVENT_GAP) {
        gaps->has[event->gap.cause] = true;
        gaps->calls[event->gap.cause] += event->gap.calls;
    }
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    static const char *const fixes[] = {
        [GAP_MAX_SIZE] = "Record again with a larger --max-size, or none.",
        [GAP_PAUSED] = "Record again without the program's call to cltrace_pause.",
        [GAP_NOT_WRITTEN] = "Record again where there is room for the file.",
        [GAP_TRUNCATED] = "Copy the file again, whole.",
        [GAP_DAMAGED] = "Copy the file again as binary data, or record again.",
    };
    const struct gaps *gaps = memory;
    if (!trace_is_incomplete(diagnosis->state.trace))
        return;
    struct finding *finding =
        REPORT(diagnosis, incomplete_trace, SEVERITY_WARNING,
               "Part of the trace is missing. Leaks are not reported, nor is anything that "
               "depends on an object from before a gap.");
    for (enum gap_cause cause = GAP_MAX_SIZE; cause <= GAP_DAMAGED; cause++) {
        if (gaps->has[cause]) {
            struct gap gap = {.cause = cause, .calls = gaps->calls[cause]};
            finding_evidence(finding, "%s", WORDS(diagnosis, write_gap, gap));
            finding_fix(finding, "%s", fixes[cause]);
        }
    }
    if (!finding->fix.count)
        finding_fix(finding, "Record again.");
}

const struct rule incomplete_trace_rule = {
    .memory_size = sizeof(struct gaps), .event = on_event, .conclude = conclude};
