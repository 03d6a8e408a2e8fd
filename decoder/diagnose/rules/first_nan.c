/* first-nan: the first kernel that --checksums saw write NaN or infinity. Infinity is often meant,
 * so where that came first, the first NaN is reported too. */
#include <stdlib.h>

#include "decoder/diagnose/words.h"
#include "decoder/output/units.h"

struct search {
    VECTOR(struct call_mark) launches; /* each thread's latest, which its notes are about */
    struct finding *latest;
    uint64_t latest_launch;
    bool has_found_nan;
    uint64_t unchecked;
    const char *first_unchecked;
};

static bool launches(const struct api_function *function, const struct roles *roles)
{
    (void)roles;
    return function->id == FN_clEnqueueNDRangeKernel || function->id == FN_clEnqueueTask;
}

static struct call_mark *launch_on(const struct search *search, uint32_t thread)
{
    for (size_t i = search->launches.count; i-- > 0;)
        if (search->launches.items[i].thread == thread)
            return &search->launches.items[i];
    return NULL;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)diagnosis;
    struct search *search = memory;
    struct call_mark *launch = launch_on(search, call->thread);
    *(launch ? launch : VECTOR_PUSH(search->launches)) = mark_of(call);
}

static const char *words_oddities(struct diagnosis *diagnosis, uint64_t nans, uint64_t infinities)
{
    const char *of_nans = nans ? WORDS(diagnosis, write_count, nans, "NaN") : "";
    if (!infinities)
        return of_nans;
    return WORDS_FORMAT(diagnosis, "%s%s%" PRIu64 " %s", of_nans, nans ? " and " : "", infinities,
                        infinities == 1 ? "infinity" : "infinities");
}

static const char *words_parameter(struct diagnosis *diagnosis, uint64_t index,
                                   const struct field *name)
{
    if (!name->size)
        return WORDS_FORMAT(diagnosis, "argument %" PRIu64, index);
    return WORDS_FORMAT(diagnosis, "argument %" PRIu64 " (%s)", index, name->text);
}

static void report(struct diagnosis *diagnosis, struct search *search, struct call_mark launch,
                   const struct field *fields)
{
    uint64_t nans = fields[FIELD_checksum_nans].number;
    struct finding *finding =
        REPORT(diagnosis, first_nan, SEVERITY_WARNING,
               "Kernel \"%s\" was the first to write %s, in %s of %s.",
               fields[FIELD_checksum_kernel].text, nans ? "NaN" : "infinity",
               words_parameter(diagnosis, fields[FIELD_checksum_argument].number,
                               &fields[FIELD_checksum_name]),
               words_mark(diagnosis, launch));
    finding_add_call(finding, launch.index);
    finding_evidence(finding, "It wrote %s, the first at %s number %" PRIu64 ", counted from 0.",
                     words_oddities(diagnosis, nans, fields[FIELD_checksum_infinities].number),
                     fields[FIELD_checksum_scanned_as].text, fields[FIELD_checksum_first].number);
    finding_evidence(finding, "Launched from %s", words_site(diagnosis, launch.site));
    if (search->unchecked)
        finding_evidence(finding,
                         "Earlier launches that were not checked: %" PRIu64 ", such as %s.",
                         search->unchecked, search->first_unchecked);
    finding_fix(finding, nans ? "Look in the kernel for 0/0, infinity minus infinity, the root or "
                                "logarithm of a negative number, or a read of unwritten memory."
                              : "Unless that is meant, look in the kernel for a division by zero, "
                                "an overflow, or the logarithm of zero.");
    search->latest = finding;
    search->latest_launch = launch.index;
    search->has_found_nan = nans;
}

static void add_suspect(struct diagnosis *diagnosis, struct finding *finding,
                        const struct field *fields)
{
    finding_evidence(finding, "Before it ran, %s already held %s, which it may have passed on.",
                     words_parameter(diagnosis, fields[FIELD_not_finite_before_argument].number,
                                     &fields[FIELD_not_finite_before_name]),
                     words_oddities(diagnosis, fields[FIELD_not_finite_before_nans].number,
                                    fields[FIELD_not_finite_before_infinities].number));
}

static void on_event(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    struct search *search = memory;
    if (event->kind == EVENT_GAP) {
        search->launches.count = 0;
        return;
    }
    enum note_kind kind = event->note->kind;
    const struct field *fields = event->note->fields;
    struct call_mark *launch = launch_on(search, event->thread);
    if (!launch)
        return;
    if (kind == NOTE_thread_end) {
        *launch = search->launches.items[--search->launches.count];
    } else if (kind == NOTE_checksum) {
        if (fields[FIELD_checksum_nans].number
                ? !search->has_found_nan
                : fields[FIELD_checksum_infinities].number && !search->latest)
            report(diagnosis, search, *launch, fields);
    } else if (kind == NOTE_not_finite_before) {
        if (search->latest && search->latest_launch == launch->index)
            add_suspect(diagnosis, search->latest, fields);
    } else if (kind == NOTE_unchecked && !search->unchecked++) {
        search->first_unchecked = WORDS_FORMAT(diagnosis, "call %" PRIu64 ", because %s",
                                               launch->index, fields[FIELD_unchecked_reason].text);
    }
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    struct search *search = memory;
    if (search->unchecked && !search->latest)
        finding_fix(REPORT(diagnosis, incomplete_trace, SEVERITY_NOTE,
                           "Launches that were not checked for NaN: %" PRIu64 ", such as %s.",
                           search->unchecked, search->first_unchecked),
                    "'cltrace print' gives the reason after each of them.");
    free(search->launches.items);
}

const struct rule first_nan_rule = {sizeof(struct search), launches, on_call, on_event, conclude};
