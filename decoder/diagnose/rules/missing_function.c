/* missing-function: the program is newer than its loader. */
#include "decoder/diagnose/culprit.h"

enum { NAMES_SHOWN = 8 };

static const char newer_loader[] =
    "Use a newer loader. If this one came with an SDK or a driver, take its folder out of the "
    "library search path; 'cltrace doctor' lists them all.";

/* What dlsym did not find. */
struct lookups {
    const char *names;
    size_t count;
};

static void report_call(struct diagnosis *diagnosis, const struct event *event)
{
    const char *name = event->note->fields[FIELD_missing_function_function].text;
    const char *loader = event->note->fields[FIELD_missing_function_library].text;
    struct finding *finding =
        *loader ? REPORT(diagnosis, missing_function, SEVERITY_ERROR,
                         "The program called %s, which its loader %s does not have.", name, loader)
                : REPORT(diagnosis, missing_function, SEVERITY_ERROR,
                         "The program called %s, but had loaded no OpenCL library.", name);
    blame_for_end(diagnosis, finding);
    if (event->call) {
        unsigned version = event->call->function->version;
        finding_add_call(finding, event->call->index);
        finding_evidence(finding, "Called from %s", words_site(diagnosis, event->call->site));
        if (version)
            finding_evidence(finding, "It was added in OpenCL %u.%u.", version / 100,
                             version / 10 % 10);
    }
    finding_fix(finding, "%s", *loader ? newer_loader : "Link the program with -lOpenCL.");
}

static void on_event(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    struct lookups *lookups = memory;
    if (!event->note || diagnosis->end_is_explained)
        return;
    if (event->note->kind == NOTE_missing_function)
        report_call(diagnosis, event);
    if (event->note->kind != NOTE_failed_lookup || lookups->count++ >= NAMES_SHOWN)
        return;
    const char *name = event->note->fields[FIELD_failed_lookup_function].text;
    lookups->names = lookups->names ? WORDS_FORMAT(diagnosis, "%s, %s", lookups->names, name)
                                    : WORDS_FORMAT(diagnosis, "%s", name);
}

static const struct fault *null_call(const struct diagnosis *diagnosis)
{
    const struct faults *faults = &diagnosis->state.faults;
    for (size_t i = 0; i < faults->all.count && !ended_cleanly(diagnosis); i++)
        if (!fault_field(faults->all.items[i], FIELD_fault_pc)->number &&
            !fault_is_in_driver(faults->all.items[i]))
            return faults->all.items[i];
    return NULL;
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    const struct lookups *lookups = memory;
    const struct installation *installation = &diagnosis->state.installation;
    const struct fault *fault = null_call(diagnosis);
    if (!lookups->count || !fault || !installation->loaders.count)
        return;
    struct finding *finding =
        REPORT(diagnosis, missing_function, SEVERITY_ERROR,
               "The program called a null pointer, after it had looked up %s%s, which its loader "
               "%s does not have.",
               lookups->names, lookups->count > NAMES_SHOWN ? " and more" : "",
               installation->loaders.items[0]->path);
    blame_for_end(diagnosis, finding);
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, &fault->event, FIELD_fault_stack);
    show_fault(diagnosis, finding, fault, &culprit);
    finding_fix(finding, "%s", newer_loader);
    finding_fix(finding, "Check each result of dlsym or GetProcAddress. Extensions come from "
                         "clGetExtensionFunctionAddressForPlatform.");
}

const struct rule missing_function_rule = {
    .memory_size = sizeof(struct lookups), .event = on_event, .conclude = conclude};
