#include "decoder/diff/surroundings.h"

#include <stdlib.h>

#include "decoder/model/overview.h"
#include "decoder/output/location.h"

/* Programs ask who their platforms and devices are at the start. */
enum { EARLY_CALLS = 10000 };

/* In the order in which changes are shown. */
enum subject {
    PLATFORM,
    DEVICE,
    LOADER,
    ICD_FILE,
    DRIVER,
    LIBRARY,
    SETTING,
    LOCALE,
    PROGRAM,
    ARGUMENTS,
    SYSTEM,
    TARGET
};

static const char *const subject_names[] = {"platform", "device",       "loader",  "icd-file",
                                            "driver",   "library",      "setting", "locale",
                                            "program",  "command-line", "system",  "target"};

struct fact {
    enum subject subject;
    char *name;
    char *value;
    char *identity; /* what is compared */
    bool is_context;
    bool is_missed;       /* it is a change when the other run lacks it */
    const char *platform; /* the name of a platform, or of a device's */
};

typedef VECTOR(struct fact) fact_list;

static size_t module_count(const struct trace *trace)
{
    size_t count = 0;
    while (trace_module(trace, count))
        count++;
    return count;
}

static void observe_note(struct surroundings *surroundings, const struct trace *trace,
                         const struct note *note)
{
    if (note->kind == NOTE_process && !surroundings->process)
        surroundings->process = note_copy(note);
    if (note->kind == NOTE_load_start && !surroundings->program_modules &&
        !surroundings->has_started)
        surroundings->program_modules = module_count(trace);
}

void surroundings_observe(struct surroundings *surroundings, const struct trace *trace,
                          const struct event *event)
{
    if (event->kind == EVENT_NOTE)
        observe_note(surroundings, trace, event->note);
    else if (event->kind == EVENT_GAP || surroundings->calls_seen == EARLY_CALLS)
        return;
    installation_observe(&surroundings->installation, trace, event);
    /* The modules that a call loaded are noted after its return. */
    if (event->kind == EVENT_ENTER && surroundings->has_started && !surroundings->startup_modules)
        surroundings->startup_modules = module_count(trace);
    if (event->kind == EVENT_END) {
        surroundings->calls_seen++;
        surroundings->has_started |= event->call->outcome == CALL_RETURNED && !event->call->depth;
    }
}

void surroundings_free(struct surroundings *surroundings)
{
    installation_free(&surroundings->installation);
    free(surroundings->process);
}

/* Takes over `name` and `value`. */
static struct fact *add_fact(fact_list *facts, enum subject subject, char *name, char *value)
{
    struct fact *fact = VECTOR_PUSH(*facts);
    *fact = (struct fact){.subject = subject,
                          .name = name,
                          .value = value,
                          .identity = format_text("%s", value),
                          .is_context = subject >= PROGRAM};
    return fact;
}

static char *copy_text(const char *text)
{
    return duplicate(text, strlen(text));
}

/* "libpocl" of "/usr/lib/libpocl.so.2.10.0", so that a library is known again after an update. */
static char *library_name(const char *path)
{
    const char *name = base_name(path);
    const char *suffix = strstr(name, ".so");
    return duplicate(name, suffix ? (size_t)(suffix - name) : strlen(name));
}

static struct fact *add_module(fact_list *facts, enum subject subject, char *name,
                               const struct module *module)
{
    struct writer *out = writer_open_memory();
    write_hex_bytes(out, module->build_id, module->build_id_size);
    char *build_id = writer_close_to_text(out);
    struct fact *fact =
        add_fact(facts, subject, name,
                 *build_id ? format_text("%s, build id %.12s", module->path, build_id)
                           : copy_text(module->path));
    if (*build_id) {
        free(fact->identity);
        fact->identity = build_id;
    } else {
        free(build_id);
    }
    return fact;
}

static bool is_driver(const struct installation *installation, const struct module *module)
{
    for (size_t i = 0; i < installation->drivers.count; i++)
        if (installation->drivers.items[i].module == module)
            return true;
    return false;
}

/* Modules that came after the drivers' start are left out: most are kernels from a cache. */
static void add_modules(fact_list *facts, const struct surroundings *surroundings,
                        const struct trace *trace)
{
    size_t count =
        surroundings->startup_modules ? surroundings->startup_modules : module_count(trace);
    size_t own = surroundings->program_modules ? surroundings->program_modules : count;
    const struct installation *installation = &surroundings->installation;
    const struct module *loader = installation->loaders.count ? *installation->loaders.items : NULL;
    if (loader)
        add_module(facts, LOADER, copy_text(""), loader);
    for (size_t i = 1; i < count; i++) { /* the first is the program */
        const struct module *module = trace_module(trace, i);
        if (module->is_tracer || module == loader)
            continue;
        char *name = library_name(module->path);
        bool driver = is_driver(installation, module);
        struct fact *fact = add_module(facts, driver ? DRIVER : LIBRARY, name, module);
        fact->is_context = !driver && i < own;
        fact->is_missed = !fact->is_context;
    }
    for (size_t i = 0; i < installation->drivers.count; i++) {
        const struct driver *driver = &installation->drivers.items[i];
        if (driver->error)
            add_fact(facts, DRIVER, library_name(driver->name),
                     format_text("not loaded: %s", driver->error))
                ->is_missed = true;
    }
}

static void add_icd_files(fact_list *facts, const struct installation *installation)
{
    for (size_t i = 0; i < installation->icd_files.count; i++) {
        const struct icd_file *file = &installation->icd_files.items[i];
        add_fact(facts, ICD_FILE, copy_text(base_name(file->path)),
                 file->error ? format_text("not read: %s", file->error)
                             : format_text("\"%s\"", file->contents))
            ->is_missed = true;
    }
}

static const char *answer_of(const struct described *object, enum answer answer)
{
    return object->answers[answer] ? object->answers[answer] : "unknown";
}

/* A device is known again by its place in its platform: updates rename devices. */
static void add_devices(fact_list *facts, const described_list *devices,
                        const struct described *platform)
{
    unsigned place = 0;
    for (size_t i = 0; i < devices->count; i++) {
        const struct described *device = &devices->items[i];
        if (device->is_complete && device->platform.number == platform->handle.number)
            add_fact(facts, DEVICE,
                     format_text("%u of %s", ++place, answer_of(platform, ANSWER_NAME)),
                     format_text("%s, driver %s, %s", answer_of(device, ANSWER_NAME),
                                 answer_of(device, ANSWER_DRIVER_VERSION),
                                 answer_of(device, ANSWER_VERSION)))
                ->platform = answer_of(platform, ANSWER_NAME);
    }
}

static void add_platforms(fact_list *facts, const struct installation *installation)
{
    for (size_t i = 0; i < installation->platforms.count; i++) {
        const struct described *platform = &installation->platforms.items[i];
        if (!platform->is_complete)
            continue;
        add_fact(facts, PLATFORM, copy_text(answer_of(platform, ANSWER_NAME)),
                 copy_text(answer_of(platform, ANSWER_VERSION)))
            ->platform = answer_of(platform, ANSWER_NAME);
        add_devices(facts, &installation->devices, platform);
    }
}

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* Those that only say how the trace was taken. */
static bool is_recording_setting(const char *entry)
{
    return starts_with(entry, "CLTRACE_") && !starts_with(entry, "CLTRACE_FP=") &&
           !starts_with(entry, "CLTRACE_INJECT=");
}

/* A cache changes no result, and what a search path changes shows in the modules. */
static bool is_context_setting(const char *name)
{
    return strstr(name, "CACHE") || strstr(name, "PATH");
}

static void add_settings(fact_list *facts, const struct field *environment)
{
    const char *end = environment->text + environment->size;
    for (const char *entry = environment->text; entry < end; entry += strlen(entry) + 1) {
        const char *equals = strchr(entry, '=');
        if (!equals || is_recording_setting(entry))
            continue;
        struct fact *fact = add_fact(facts, SETTING, duplicate(entry, (size_t)(equals - entry)),
                                     copy_text(equals + 1));
        fact->is_context = is_context_setting(fact->name);
        fact->is_missed = true;
    }
}

/* Without the first, which is the program's name. */
static char *join_arguments(const struct field *arguments)
{
    size_t skipped = strlen(arguments->text) + 1;
    size_t size = arguments->size > skipped ? arguments->size - skipped - 1 : 0;
    char *text = duplicate(size ? arguments->text + skipped : "", size);
    for (size_t i = 0; i < size; i++)
        if (!text[i])
            text[i] = ' ';
    return text;
}

static void add_process(fact_list *facts, const struct field *fields)
{
    add_settings(facts, &fields[FIELD_process_environment]);
    if (fields[FIELD_process_decimal_point].size)
        add_fact(facts, LOCALE, copy_text("decimal point"),
                 copy_text(fields[FIELD_process_decimal_point].text));
    add_fact(facts, PROGRAM, copy_text(""), copy_text(fields[FIELD_process_program].text));
    add_fact(facts, ARGUMENTS, copy_text(""), join_arguments(&fields[FIELD_process_arguments]));
    add_fact(facts, SYSTEM, copy_text(""), copy_text(fields[FIELD_process_system].text));
}

static void add_target(fact_list *facts, const struct trace_header *header)
{
    add_fact(facts, TARGET, copy_text(""),
             format_text("%s %s", header->os == OS_WINDOWS ? "Windows" : "Linux",
                         arch_name(header->arch)));
}

static int order_names(const struct fact *a, const struct fact *b)
{
    /* A module is the same one whether or not the run got far enough to show it as a driver. */
    int first = a->subject == DRIVER ? LIBRARY : (int)a->subject;
    int second = b->subject == DRIVER ? LIBRARY : (int)b->subject;
    return first != second ? first - second : strcmp(a->name, b->name);
}

static int order_facts(const void *a, const void *b)
{
    int order = order_names(a, b);
    return order ? order
                 : strcmp(((const struct fact *)a)->identity, ((const struct fact *)b)->identity);
}

static fact_list gather_facts(const struct surroundings *surroundings, const struct trace *trace,
                              bool with_modules)
{
    fact_list facts = {0};
    add_target(&facts, trace_header(trace));
    if (surroundings->process)
        add_process(&facts, surroundings->process->fields);
    add_platforms(&facts, &surroundings->installation);
    if (with_modules) {
        add_icd_files(&facts, &surroundings->installation);
        add_modules(&facts, surroundings, trace);
    }
    qsort(facts.items, facts.count, sizeof *facts.items, order_facts);
    return facts;
}

static void add_change(change_list *changes, const struct fact *a, const struct fact *b)
{
    const struct fact *first = a ? a : b, *second = b ? b : a;
    enum subject subject = first->subject < second->subject ? first->subject : second->subject;
    *VECTOR_PUSH(*changes) =
        (struct change){subject_names[subject],
                        copy_text(first->name),
                        {a ? copy_text(a->value) : NULL, b ? copy_text(b->value) : NULL},
                        first->is_context && second->is_context};
}

/* A run that describes no platform died too early, or was recorded without the shim's queries. */
static bool has_only_other_platforms(const struct installation *installation, const char *name)
{
    bool has_other = false;
    for (size_t i = 0; i < installation->platforms.count; i++) {
        const struct described *platform = &installation->platforms.items[i];
        if (platform->is_complete && strcmp(answer_of(platform, ANSWER_NAME), name) == 0)
            return false;
        has_other |= platform->is_complete;
    }
    return has_other;
}

/* A run that died while its drivers started may not have come to this one. */
static bool is_missed(const struct fact *fact, const struct surroundings *other)
{
    if (fact->platform)
        return has_only_other_platforms(&other->installation, fact->platform);
    if (fact->subject == ICD_FILE)
        return other->installation.knows_icd_files;
    return fact->is_missed &&
           (fact->subject == SETTING ? other->process != NULL : other->has_started);
}

static change_list merge_facts(const fact_list facts[2],
                               const struct surroundings *const surroundings[2])
{
    change_list changes = {0};
    const struct fact *a = facts[0].items, *a_end = a + facts[0].count;
    const struct fact *b = facts[1].items, *b_end = b + facts[1].count;
    while (a < a_end || b < b_end) {
        int order = a < a_end && b < b_end ? order_names(a, b) : (a == a_end) - (b == b_end);
        if (order < 0 && is_missed(a, surroundings[1]))
            add_change(&changes, a, NULL);
        else if (order > 0 && is_missed(b, surroundings[0]))
            add_change(&changes, NULL, b);
        else if (!order && strcmp(a->identity, b->identity) != 0)
            add_change(&changes, a, b);
        a += order <= 0;
        b += order >= 0;
    }
    return changes;
}

/* The loader and the drivers come before the libraries that they brought. */
static change_list by_subject(change_list changes)
{
    change_list sorted = {0};
    for (size_t subject = 0; subject < COUNT_OF(subject_names); subject++)
        for (size_t i = 0; i < changes.count; i++)
            if (changes.items[i].subject == subject_names[subject])
                *VECTOR_PUSH(sorted) = changes.items[i];
    free(changes.items);
    return sorted;
}

change_list find_changes(const struct surroundings *const surroundings[2],
                         const struct trace *const traces[2])
{
    /* On another target every file is another one, which the target's own line says. */
    const struct trace_header *a = trace_header(traces[0]), *b = trace_header(traces[1]);
    bool with_modules = a->os == b->os && a->arch == b->arch;
    fact_list facts[2] = {gather_facts(surroundings[0], traces[0], with_modules),
                          gather_facts(surroundings[1], traces[1], with_modules)};
    change_list changes = by_subject(merge_facts(facts, surroundings));
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < facts[side].count; i++) {
            free(facts[side].items[i].name);
            free(facts[side].items[i].value);
            free(facts[side].items[i].identity);
        }
        free(facts[side].items);
    }
    return changes;
}

void changes_free(change_list *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        free(changes->items[i].name);
        free(changes->items[i].values[0]);
        free(changes->items[i].values[1]);
    }
    free(changes->items);
}
