#include "decoder/model/installation.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/api/names.h"
#include "decoder/output/location.h"

enum { LONGEST_LIST = 256 };

static const struct {
    const char *name;
    const char *queries[2]; /* of a platform and of a device */
} answers[ANSWER_COUNT] = {
    [ANSWER_NAME] = {"name", {"CL_PLATFORM_NAME", "CL_DEVICE_NAME"}},
    [ANSWER_VENDOR] = {"vendor", {"CL_PLATFORM_VENDOR", "CL_DEVICE_VENDOR"}},
    [ANSWER_VERSION] = {"version", {"CL_PLATFORM_VERSION", "CL_DEVICE_VERSION"}},
    [ANSWER_DRIVER_VERSION] = {"driver_version", {"", "CL_DRIVER_VERSION"}},
};

const char *answer_name(enum answer answer)
{
    return answers[answer].name;
}

static bool is_loader(const struct installation *installation, const struct module *module)
{
    for (size_t i = 0; i < installation->loaders.count; i++)
        if (installation->loaders.items[i] == module)
            return true;
    return false;
}

static struct driver *driver_named(const struct installation *installation, const char *name)
{
    for (size_t i = 0; i < installation->drivers.count; i++)
        if (strcmp(installation->drivers.items[i].name, name) == 0)
            return &installation->drivers.items[i];
    return NULL;
}

static void observe_library(struct installation *installation, const struct module *module)
{
    if (module && !is_loader(installation, module) && installation->loaders.count < LONGEST_LIST)
        *VECTOR_PUSH(installation->loaders) = module;
}

static void observe_load_start(struct installation *installation, const struct module *caller,
                               const struct field *name)
{
    if (is_loader(installation, caller) && !driver_named(installation, name->text) &&
        installation->drivers.count < LONGEST_LIST)
        *VECTOR_PUSH(installation->drivers) =
            (struct driver){.name = duplicate(name->text, name->size)};
}

static void observe_load_end(struct installation *installation, const struct field *fields)
{
    struct driver *driver = driver_named(installation, fields[FIELD_load_end_name].text);
    const struct field *error = &fields[FIELD_load_end_error];
    if (driver && !driver->error && error->size)
        driver->error = duplicate(error->text, error->size);
}

/* The file may have a longer version than the name: libpocl.so.2 is libpocl.so.2.10.0. */
static void observe_module(struct installation *installation, const struct module *module)
{
    for (size_t i = 0; module && i < installation->drivers.count; i++) {
        struct driver *driver = &installation->drivers.items[i];
        const char *name = base_name(driver->name);
        if (!driver->module && strncmp(base_name(module->path), name, strlen(name)) == 0)
            driver->module = module;
    }
}

/* NULL for a null handle or a full list. */
static struct described *describe(struct installation *installation, struct handle handle)
{
    described_list *list =
        handle.kind == KIND_platform ? &installation->platforms : &installation->devices;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].handle.number == handle.number)
            return &list->items[i];
    if (!handle.number || list->count == LONGEST_LIST)
        return NULL;
    struct described *added = VECTOR_PUSH(*list);
    *added = (struct described){.handle = handle};
    return added;
}

static void learn(struct described *object, enum answer answer, const char *text)
{
    if (object && !object->answers[answer] && *text)
        object->answers[answer] = duplicate(text, strlen(text));
}

/* Both kinds of facts name their fields as the answers are named. */
static void observe_facts(struct installation *installation, const struct note *note)
{
    struct described *object = describe(installation, note->fields[0].handle);
    for (unsigned i = 0; i < note->layout->field_count; i++)
        for (enum answer answer = 0; answer < ANSWER_COUNT; answer++)
            if (strcmp(note->layout->fields[i].name, answers[answer].name) == 0)
                learn(object, answer, note->fields[i].text);
    if (object)
        object->is_complete = true;
    if (object && note->kind == NOTE_device_facts && !object->platform.number)
        object->platform = note->fields[FIELD_device_facts_platform].handle;
}

static void observe_icd_file(struct installation *installation, const struct field *fields)
{
    const struct field *contents = &fields[FIELD_icd_file_contents];
    const struct field *error = &fields[FIELD_icd_file_error];
    bool ends_line = contents->size && contents->text[contents->size - 1] == '\n';
    if (installation->icd_files.count < LONGEST_LIST)
        *VECTOR_PUSH(installation->icd_files) =
            (struct icd_file){.path = format_text("%s", fields[FIELD_icd_file_path].text),
                              .contents = duplicate(contents->text, contents->size - ends_line),
                              .error = error->size ? duplicate(error->text, error->size) : NULL};
}

static void observe_note(struct installation *installation, const struct trace *trace,
                         const struct note *note)
{
    const struct field *fields = note->fields;
    if (note->kind == NOTE_library)
        observe_library(installation,
                        trace_find_module(trace, fields[FIELD_library_entry_point].number));
    else if (note->kind == NOTE_load_start)
        observe_load_start(installation,
                           trace_find_module(trace, fields[FIELD_load_start_caller].number),
                           &fields[FIELD_load_start_name]);
    else if (note->kind == NOTE_load_end)
        observe_load_end(installation, fields);
    else if (note->kind == NOTE_platform_facts || note->kind == NOTE_device_facts)
        observe_facts(installation, note);
    else if (note->kind == NOTE_icd_search)
        installation->knows_icd_files = true;
    else if (note->kind == NOTE_icd_file)
        observe_icd_file(installation, fields);
    else if (note->kind == NOTE_module)
        observe_module(installation, trace_find_module(trace, fields[FIELD_module_start].number));
}

static void observe_listing(struct installation *installation, const struct arg *listed,
                            struct handle platform)
{
    for (size_t i = 0; i < listed->handle_count; i++) {
        struct described *object = describe(installation, listed->handles[i].handle);
        if (object && platform.number)
            object->platform = platform;
    }
}

/* clGetPlatformInfo and clGetDeviceInfo have their parameters in the same places. */
static void observe_answer(struct installation *installation, const struct call *call)
{
    bool is_device = call->function->id == FN_clGetDeviceInfo;
    const char *query = constant_name(is_device ? GROUP_device_info : GROUP_platform_info,
                                      call->args[ARG_clGetDeviceInfo_param_name].word);
    const char *text = arg_text(&call->args[ARG_clGetDeviceInfo_param_value]);
    for (enum answer answer = 0; query && text && answer < ANSWER_COUNT; answer++) {
        if (strcmp(answers[answer].queries[is_device], query) == 0)
            learn(describe(installation, call->args[ARG_clGetDeviceInfo_device].handle), answer,
                  text);
    }
}

static void observe_call(struct installation *installation, const struct call *call)
{
    unsigned id = call->function->id;
    if (id == FN_clGetPlatformIDs)
        observe_listing(installation, &call->args[ARG_clGetPlatformIDs_platforms],
                        (struct handle){0});
    else if (id == FN_clGetDeviceIDs)
        observe_listing(installation, &call->args[ARG_clGetDeviceIDs_devices],
                        call->args[ARG_clGetDeviceIDs_platform].handle);
    else if (id == FN_clGetPlatformInfo || id == FN_clGetDeviceInfo)
        observe_answer(installation, call);
}

void installation_observe(struct installation *installation, const struct trace *trace,
                          const struct event *event)
{
    if (event->kind == EVENT_NOTE)
        observe_note(installation, trace, event->note);
    else if (event->kind == EVENT_END)
        observe_call(installation, event->call);
}

static void free_described(described_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (enum answer answer = 0; answer < ANSWER_COUNT; answer++)
            free(list->items[i].answers[answer]);
    free(list->items);
}

void installation_free(struct installation *installation)
{
    for (size_t i = 0; i < installation->drivers.count; i++) {
        free(installation->drivers.items[i].name);
        free(installation->drivers.items[i].error);
    }
    for (size_t i = 0; i < installation->icd_files.count; i++) {
        free(installation->icd_files.items[i].path);
        free(installation->icd_files.items[i].contents);
        free(installation->icd_files.items[i].error);
    }
    free(installation->icd_files.items);
    free(installation->drivers.items);
    free(installation->loaders.items);
    free_described(&installation->platforms);
    free_described(&installation->devices);
}
