/* version-mismatch: a call is newer than its platform. */
#include "decoder/diagnose/words.h"

/* "OpenCL 1.2 anything" gives 120; 0 if it is not in the form that the specification demands. */
static unsigned parse_version(const char *text)
{
    static const char prefix[] = "OpenCL ";
    if (!text || strncmp(text, prefix, sizeof prefix - 1) != 0)
        return 0;
    text += sizeof prefix - 1;
    if (text[0] < '1' || text[0] > '9' || text[1] != '.' || text[2] < '0' || text[2] > '9')
        return 0;
    return (unsigned)(text[0] - '0') * 100 + (unsigned)(text[2] - '0') * 10;
}

static bool is_versioned(const struct api_function *function, const struct roles *roles)
{
    return function->version > 100 && roles->handles_in;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    const struct described *platform = state_platform_of(&diagnosis->state, call);
    unsigned has = platform ? parse_version(platform->answers[ANSWER_VERSION]) : 0;
    unsigned needs = call->function->version;
    if (!has || has >= needs || diagnosis->end_is_explained)
        return;
    bool is_cause = call->outcome != CALL_RETURNED || call_failed(call);
    struct group *group = (is_cause ? group_start_cause : group_start)(
        diagnosis, FINDING_version_mismatch, call, call->function->id, platform->handle.number);
    if (!group)
        return;
    const char *name = platform->answers[ANSWER_NAME];
    struct finding *finding = group->finding = REPORT(
        diagnosis, version_mismatch, is_cause ? SEVERITY_WARNING : SEVERITY_NOTE,
        "%s needs OpenCL %u.%u, but the platform%s has only %u.%u.%s", words_call(diagnosis, call),
        needs / 100, needs / 10 % 10, name ? WORDS_FORMAT(diagnosis, " \"%s\"", name) : "",
        has / 100, has / 10 % 10, is_cause ? "" : " It worked here, but need not elsewhere.");
    finding_evidence(finding, "CL_PLATFORM_VERSION is \"%s\".", platform->answers[ANSWER_VERSION]);
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call->site));
    if (call_failed(call))
        finding_evidence(finding, "It failed with %s.", words_status(diagnosis, call->status));
    finding_fix(finding, "Check the platform's version before this call, or update the driver.");
    finding_fix(finding,
                "Building with CL_TARGET_OPENCL_VERSION=%u hides newer functions; the C++ bindings "
                "avoid them with CL_HPP_MINIMUM_OPENCL_VERSION=%u.",
                has, has);
}

const struct rule version_mismatch_rule = {.wants = is_versioned, .call = on_call};
