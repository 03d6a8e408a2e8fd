/* no-platform and icd-load-failed: what the loader found, and what it could not load. */
#include <stdlib.h>

#include "decoder/diagnose/icd_text.h"
#include "decoder/diagnose/load_error.h"
#include "decoder/diagnose/words.h"

enum { MOST_ENTRIES = 64 };

struct search {
    VECTOR(struct note *) entries; /* icd_search and icd_file */
    struct call_mark first_call;
    struct call_mark found_none;
    bool found_some, made_context;
    bool is_starting; /* the first call never returned */
};

static void on_event(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    (void)diagnosis;
    struct search *search = memory;
    if (event->note && search->entries.count < MOST_ENTRIES &&
        (event->note->kind == NOTE_icd_search || event->note->kind == NOTE_icd_file))
        *VECTOR_PUSH(search->entries) = note_copy(event->note);
}

/* Each of these makes the loader look for drivers. */
static bool needs_a_platform(const struct api_function *function, const struct roles *roles)
{
    (void)roles;
    return function->id == FN_clGetPlatformIDs || function->id == FN_clGetDeviceIDs ||
           function->id == FN_clCreateContextFromType || function->id == FN_clCreateContext;
}

static bool finds_no_platform(const struct call *call)
{
    unsigned count = ARG_clGetPlatformIDs_num_platforms;
    if (call_failed(call))
        return call->status == STATUS_CL_PLATFORM_NOT_FOUND_KHR;
    return call->function->id == FN_clGetPlatformIDs && call_element_count(call, count) &&
           !call_element(call, count, 0);
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct search *search = memory;
    if (!search->first_call.function) {
        search->first_call = mark_of(call);
        search->is_starting = call->outcome == CALL_UNFINISHED;
    }
    if (call->outcome != CALL_RETURNED || state_is_injected(&diagnosis->state, call))
        return;
    const struct installation *installation = &diagnosis->state.installation;
    bool has_driver = !search->entries.count;
    for (size_t i = 0; i < installation->drivers.count; i++)
        has_driver |= !installation->drivers.items[i].error && *installation->drivers.items[i].name;
    if (finds_no_platform(call) ||
        (call->status == STATUS_CL_INVALID_PLATFORM && !has_driver && !search->found_some)) {
        if (!search->found_none.function)
            search->found_none = mark_of(call);
    } else if (!call_failed(call)) {
        search->found_some = true;
        search->made_context |= call->function->result.type == TYPE_CREATED;
    }
    /* With no platform, whatever else fails has the same cause. */
    if (search->found_none.function && !search->found_some)
        explain_without_group(diagnosis, call);
}

/* The fields of its icd_file note, or NULL. */
static const struct field *file_naming(const struct search *search, const char *library)
{
    for (size_t i = 0; *library && i < search->entries.count; i++) {
        const struct note *entry = search->entries.items[i];
        if (entry->kind == NOTE_icd_file &&
            strstr(entry->fields[FIELD_icd_file_contents].text, library))
            return entry->fields;
    }
    return NULL;
}

static struct icd_text text_of(const struct field *file)
{
    return icd_text_read(file[FIELD_icd_file_contents].text, file[FIELD_icd_file_contents].size);
}

static void report_load(struct diagnosis *diagnosis, const struct search *search,
                        const struct driver *driver)
{
    const struct field *file = file_naming(search, driver->name);
    struct finding *finding =
        REPORT(diagnosis, icd_load_failed, SEVERITY_WARNING,
               "The loader could not load the driver \"%s\": %s", driver->name, driver->error);
    finding_add_call(finding, search->first_call.index);
    const char *path = file ? file[FIELD_icd_file_path].text : "the .icd file";
    struct icd_text text = file ? text_of(file) : icd_text_read(driver->name, strlen(driver->name));
    if (file)
        finding_evidence(finding, "It is named in %s.", path);
    /* ocl-icd reads only the first line, so later ones are not why it failed. */
    if (text.flaw && (!text.library || strcmp(text.library, driver->name) != 0)) {
        finding_evidence(finding, "The file %s.", text.flaw);
        finding_fix_icd_text(finding, path, &text);
    } else {
        finding_fix(finding, "%s", load_error_fix(driver->name, driver->error));
    }
    free(text.library);
}

/* A file from which the loader gets no name, so that it has no failure of its own to show. */
static struct finding *report_nameless(struct diagnosis *diagnosis, const struct search *search,
                                       const struct field *file)
{
    const char *path = file[FIELD_icd_file_path].text;
    const struct field *error = &file[FIELD_icd_file_error];
    const struct field *contents = &file[FIELD_icd_file_contents];
    if (!error->size && contents->size && contents->text[0] != '\n')
        return NULL;
    struct finding *finding;
    if (error->size) {
        finding = REPORT(diagnosis, icd_load_failed, SEVERITY_WARNING, "%s cannot be read: %s.",
                         path, error->text);
        finding_fix(finding, "Make it a file that this user may read, or remove it.");
    } else {
        struct icd_text text = text_of(file);
        finding = REPORT(diagnosis, icd_load_failed, SEVERITY_WARNING, "%s %s.", path, text.flaw);
        finding_fix_icd_text(finding, path, &text);
        free(text.library);
    }
    finding_add_call(finding, search->first_call.index);
    return finding;
}

/* An empty name stands for the program itself, in which the loader finds its own functions. */
static bool hung_on_empty_name(const struct state *state, const struct search *search)
{
    const struct installation *installation = &state->installation;
    return search->is_starting && !state->ending.fault.note && installation->drivers.count &&
           !*installation->drivers.items[installation->drivers.count - 1].name;
}

static bool has_failed_load(const struct installation *installation, const struct search *search,
                            const struct field *file)
{
    for (size_t i = 0; i < installation->drivers.count; i++)
        if (installation->drivers.items[i].error &&
            file_naming(search, installation->drivers.items[i].name) == file)
            return true;
    return false;
}

static void show_search(struct diagnosis *diagnosis, struct finding *finding,
                        const struct search *search)
{
    for (size_t i = 0; i < search->entries.count; i++) {
        const struct field *fields = search->entries.items[i]->fields;
        if (search->entries.items[i]->kind == NOTE_icd_search) {
            const struct field *error = &fields[FIELD_icd_search_error];
            finding_evidence(finding, "The loader looks in %s%s%s.",
                             fields[FIELD_icd_search_place].text, error->size ? ": " : "",
                             error->text);
        } else if (fields[FIELD_icd_file_error].size) {
            finding_evidence(finding, "%s cannot be read: %s.", fields[FIELD_icd_file_path].text,
                             fields[FIELD_icd_file_error].text);
        } else {
            const char *path = fields[FIELD_icd_file_path].text;
            struct icd_text text = text_of(fields);
            if (text.flaw)
                finding_evidence(finding, "%s %s.", path, text.flaw);
            else
                finding_evidence(finding, "%s names \"%s\".", path, text.library);
            free(text.library);
        }
    }
    static const char *const settings[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH",
                                           "OCL_ICD_FILENAMES"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = state_setting(&diagnosis->state, settings[i]);
        if (value)
            finding_evidence(finding, "%s is set to \"%s\".", settings[i], value);
    }
}

static struct finding *report_none(struct diagnosis *diagnosis, const struct search *search,
                                   const struct driver *loaded)
{
    const char *call = words_mark(diagnosis, search->found_none);
    struct finding *finding;
    if (loaded) {
        finding = REPORT(diagnosis, no_platform, SEVERITY_ERROR,
                         "%s found no platform: the .icd files name \"%s\", which loads but "
                         "offers none.",
                         call, loaded->name);
        finding_fix(finding, "Check that it is an OpenCL driver, that its device is present with "
                             "its kernel module loaded, and that this user may open the device.");
    } else {
        finding = REPORT(diagnosis, no_platform, SEVERITY_ERROR,
                         "%s found no platform: no .icd file registers a driver.", call);
        finding_fix(finding, "The loader is not a driver. Install the one for your device, or one "
                             "for the CPU; 'cltrace doctor' names the packages.");
    }
    finding_add_call(finding, search->found_none.index);
    show_search(diagnosis, finding, search);
    return finding;
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    struct search *search = memory;
    const struct state *state = &diagnosis->state;
    bool has_none = search->found_none.function && !search->found_some;
    bool gave_up = !search->made_context && state->ending.how == ENDED_BY_EXIT &&
                   state->ending.status != 0 && !state->ending.fault.note &&
                   !state->ending.exit.call && !diagnosis->end_is_explained;
    size_t first = diagnosis->findings.list.count;
    const struct driver *loaded = NULL;
    for (size_t i = 0; i < state->installation.drivers.count; i++) {
        const struct driver *driver = &state->installation.drivers.items[i];
        if (driver->error)
            report_load(diagnosis, search, driver);
        else if (*driver->name)
            loaded = driver;
    }
    struct finding *nameless = NULL;
    for (size_t i = 0; i < search->entries.count; i++) {
        const struct note *entry = search->entries.items[i];
        if (entry->kind == NOTE_icd_file &&
            !has_failed_load(&state->installation, search, entry->fields)) {
            struct finding *finding = report_nameless(diagnosis, search, entry->fields);
            nameless = finding ? finding : nameless;
        }
    }
    for (size_t i = first; i < diagnosis->findings.list.count; i++) {
        struct finding *finding = diagnosis->findings.list.items[i];
        if (nameless && finding == nameless && hung_on_empty_name(state, search)) {
            finding_evidence(finding, "So the loader took itself for a driver, and %s hung.",
                             words_mark(diagnosis, search->first_call));
            blame_for_end(diagnosis, finding);
            continue;
        }
        finding_evidence(finding, "%s",
                         has_none ? WORDS_FORMAT(diagnosis, "So %s found no platform.",
                                                 words_mark(diagnosis, search->found_none))
                                  : "Its devices are missing; other drivers are not affected.");
        finding->severity = has_none ? SEVERITY_ERROR : SEVERITY_WARNING;
    }
    if (has_none && (loaded || first == diagnosis->findings.list.count))
        report_none(diagnosis, search, loaded);
    /* A program that stops before it has a context did not find the device that it wanted. */
    for (size_t i = first; gave_up && i < diagnosis->findings.list.count; i++)
        blame_for_end(diagnosis, diagnosis->findings.list.items[i]);
    for (size_t i = 0; i < search->entries.count; i++)
        free(search->entries.items[i]);
    free(search->entries.items);
}

const struct rule drivers_rule = {.memory_size = sizeof(struct search),
                                  .wants = needs_a_platform,
                                  .call = on_call,
                                  .event = on_event,
                                  .conclude = conclude};
