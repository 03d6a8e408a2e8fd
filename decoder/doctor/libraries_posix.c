/* Finds loaders and development files as the dynamic linker and the compiler do. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/doctor/child.h"
#include "decoder/doctor/places.h"
#include "decoder/output/location.h"

static const char system_libraries[] = "/usr/lib64:/usr/lib";

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Takes the next of the folders that colons separate, and joins the name to it, for free(). */
static char *next_in_path(const char **folders, const char *name)
{
    *folders += strspn(*folders, ":");
    int length = (int)strcspn(*folders, ":");
    *folders += length;
    return length ? format_text("%.*s/%s", length, *folders - length, name) : NULL;
}

/* ldd and ldconfig both print "NAME ... => PATH", and ldd an address after it. */
static bool next_library(char **listing, char **name, char **path)
{
    for (char *line; (line = strsep(listing, "\n"));) {
        char *arrow = strstr(line, " => ");
        if (!arrow)
            continue;
        *path = arrow + strlen(" => ");
        char *address = strstr(*path, " (0x");
        if (address)
            *address = '\0';
        *name = line + strspn(line, "\t ");
        (*name)[strcspn(*name, " ")] = '\0';
        return true;
    }
    return false;
}

static void free_child(struct child *child)
{
    free(child->report);
    free(child->output);
}

static void add_program_library(struct surveyed_program *program, const char *name,
                                const char *path)
{
    if (strcmp(path, "not found") == 0) {
        if (strncmp(name, "libOpenCL", strlen("libOpenCL")) == 0 && !program->missing_loader)
            program->missing_loader = format_text("%s", name);
        return;
    }
    struct binary library = {0};
    binary_read(&library, path);
    if (library.exports[FN_clGetPlatformIDs] && !program->loader)
        program->loader = format_text("%s", path);
    for (size_t id = 0; id < FN_COUNT; id++) {
        program->binary.imports[id] |= library.imports[id];
        program->binary.exports[id] |= library.exports[id];
    }
}

void find_program_libraries(struct surveyed_program *program, uint64_t limit_ms)
{
    struct child ldd = child_command((const char *[]){"ldd", "--", program->path, NULL}, limit_ms);
    for (char *rest = ldd.report, *name, *path; next_library(&rest, &name, &path);)
        add_program_library(program, name, path);
    free_child(&ldd);
}

static void add_loader(struct survey *survey, const char *path)
{
    struct stat added, known;
    if (stat(path, &added) != 0)
        return;
    for (size_t i = 0; i < survey->loaders.count; i++)
        if (stat(survey->loaders.items[i].path, &known) == 0 && known.st_dev == added.st_dev &&
            known.st_ino == added.st_ino)
            return;
    struct surveyed_loader *loader = VECTOR_PUSH(survey->loaders);
    *loader = (struct surveyed_loader){.path = format_text("%s", path)};
    binary_read(&loader->binary, path);
}

static void add_loaders_in(struct survey *survey, const char *folders)
{
    for (char *path; (path = next_in_path(&folders, "libOpenCL.so.1")); free(path))
        add_loader(survey, path);
}

void find_loaders(struct survey *survey, uint64_t limit_ms)
{
    if (survey->program.loader)
        add_loader(survey, survey->program.loader);
    add_loaders_in(survey, variable("LD_LIBRARY_PATH"));
    struct child cache = child_command((const char *[]){"/sbin/ldconfig", "-p", NULL}, limit_ms);
    for (char *rest = cache.report, *name, *path; next_library(&rest, &name, &path);)
        if (strcmp(name, "libOpenCL.so.1") == 0)
            add_loader(survey, path);
    free_child(&cache);
    add_loaders_in(survey, system_libraries);
}

/* Frees the folders. A dangling link counts as found. */
static char *first_in_path(char *folders, const char *name)
{
    struct stat status;
    char *path = NULL;
    for (const char *rest = folders; (path = next_in_path(&rest, name)) && lstat(path, &status);)
        free(path);
    free(folders);
    return path;
}

void find_development_files(struct survey *survey)
{
    survey->header = first_in_path(format_text("%s:%s:/usr/local/include:/usr/include",
                                               variable("CPATH"), variable("C_INCLUDE_PATH")),
                                   "CL/cl.h");
    survey->link = first_in_path(
        format_text("%s:/usr/local/lib:%s", variable("LIBRARY_PATH"), system_libraries),
        "libOpenCL.so");
    for (size_t i = 0; i < survey->loaders.count && !survey->link; i++) {
        const char *path = survey->loaders.items[i].path;
        if (!survey->loaders.items[i].binary.is_foreign)
            survey->link = first_in_path(
                format_text("%.*s", (int)(base_name(path) - path - 1), path), "libOpenCL.so");
    }
    survey->link_dangles = survey->link && access(survey->link, F_OK) != 0;
}
