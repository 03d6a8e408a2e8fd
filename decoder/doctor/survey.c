#include "decoder/doctor/survey.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "decoder/doctor/places.h"
#include "decoder/output/writer.h"
#include "decoder/read/file.h"

enum { LONGEST_HEADER = 1 << 20 };

/* From "1.2" or "1_2". */
static unsigned version_at(const char *text)
{
    bool is_version = isdigit((unsigned char)text[0]) && (text[1] == '.' || text[1] == '_') &&
                      isdigit((unsigned char)text[2]);
    return is_version ? (unsigned)((text[0] - '0') * 100 + (text[2] - '0') * 10) : 0;
}

static unsigned newest_version_after(const char *text, const char *prefix)
{
    unsigned newest = 0;
    while ((text = strstr(text, prefix))) {
        text += strlen(prefix);
        if (version_at(text) > newest)
            newest = version_at(text);
    }
    return newest;
}

unsigned platform_version(const struct probed_platform *platform)
{
    return newest_version_after(platform->version, "OpenCL ");
}

static unsigned header_version(const char *path)
{
    const char *reason = NULL;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return 0;
    char *text = allocate(LONGEST_HEADER + 1, 1);
    file_read_at(file, 0, text, LONGEST_HEADER);
    unsigned version = newest_version_after(text, "CL_VERSION_");
    free(text);
    close(file);
    return version;
}

static unsigned newest_export(const struct binary *binary)
{
    unsigned newest = 0;
    for (size_t id = 0; id < FN_COUNT; id++)
        if (binary->exports[id] && api_functions[id].version > newest)
            newest = api_functions[id].version;
    return newest;
}

const struct surveyed_loader *survey_loader(const struct survey *survey)
{
    for (size_t i = 0; i < survey->loaders.count; i++)
        if (survey->program.loader || !survey->loaders.items[i].binary.is_foreign)
            return &survey->loaders.items[i];
    return NULL;
}

static bool read_program(struct surveyed_program *program, uint64_t limit_ms)
{
    const char *reason = NULL;
    int file = file_open_regular(program->path, &reason);
    if (file < 0) {
        complain("cannot read the program %s: %s", program->path, reason);
        return false;
    }
    close(file);
    binary_read(&program->binary, program->path);
    if (program->binary.bits)
        find_program_libraries(program, limit_ms);
    return true;
}

/* False if a driver would take any loader down with it, so that trying one would tell nothing. */
static bool probe_drivers(struct survey *survey, uint64_t limit_ms)
{
    bool all_start = true;
    for (size_t i = 0; i < survey->drivers.count; i++) {
        struct surveyed_driver *driver = &survey->drivers.items[i];
        if (!driver->text.library)
            continue;
        driver->probe = probe_run(PROBE_DRIVER, driver->text.library, limit_ms);
        if (probe_died(&driver->probe))
            all_start &= driver->probe.listed;
        else if (driver->probe.listed)
            driver->unmasked = probe_run(PROBE_DRIVER_UNMASKED, driver->text.library, limit_ms);
    }
    return all_start;
}

bool survey_take(struct survey *survey, const char *program, uint64_t limit_ms)
{
    *survey = (struct survey){.os = OS_LINUX, .program.path = program};
    if (program && !read_program(&survey->program, limit_ms))
        return false;
    find_loaders(survey, limit_ms);
    find_development_files(survey);
    if (survey->header)
        survey->header_version = header_version(survey->header);
    find_drivers(survey);
    bool drivers_start = probe_drivers(survey, limit_ms);
    for (size_t i = 0; i < survey->loaders.count; i++) {
        struct surveyed_loader *loader = &survey->loaders.items[i];
        loader->version = newest_export(&loader->binary);
        if (drivers_start && !loader->binary.is_foreign)
            loader->probe = probe_run(PROBE_LOADER, loader->path, limit_ms);
    }
    return true;
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->loaders.count; i++) {
        free(survey->loaders.items[i].path);
        probe_free(&survey->loaders.items[i].probe);
    }
    for (size_t i = 0; i < survey->drivers.count; i++) {
        struct surveyed_driver *driver = &survey->drivers.items[i];
        free(driver->source);
        free(driver->text.library);
        probe_free(&driver->probe);
        probe_free(&driver->unmasked);
    }
    free(survey->loaders.items);
    free(survey->drivers.items);
    free(survey->program.loader);
    free(survey->program.missing_loader);
    free(survey->header);
    free(survey->link);
    free(survey->vendors);
}
