/* Finds the registered drivers as the loaders do. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "decoder/doctor/places.h"
#include "decoder/output/location.h"
#include "decoder/read/file.h"

enum { LONGEST_ICD_FILE = 8192 };

static const char system_vendors[] = "/etc/OpenCL/vendors";

static bool ends_with(const char *text, const char *end, int (*compare)(const char *, const char *))
{
    return strlen(text) > strlen(end) && compare(text + strlen(text) - strlen(end), end) == 0;
}

/* Takes over the path. */
static void add_file(struct survey *survey, char *path)
{
    struct surveyed_driver *driver = VECTOR_PUSH(survey->drivers);
    *driver = (struct surveyed_driver){.source = path};
    int file = file_open_regular(path, &driver->unreadable);
    if (file < 0)
        return;
    char contents[LONGEST_ICD_FILE];
    driver->text = icd_text_read(contents, file_read_at(file, 0, contents, sizeof contents));
    driver->is_misnamed = !ends_with(path, ".icd", strcmp);
    close(file);
}

static void add_library(struct survey *survey, const char *variable, const char *name, size_t size)
{
    *VECTOR_PUSH(survey->drivers) = (struct surveyed_driver){.source = format_text("%s", variable),
                                                             .text.library = duplicate(name, size)};
}

/* Other endings, such as .icd.disabled, are how people turn a driver off. */
static int is_meant_as_icd(const struct dirent *entry)
{
    return ends_with(entry->d_name, ".icd", strcasecmp) ||
           ends_with(entry->d_name, ".icd.txt", strcasecmp);
}

/* Returns 0 or an errno. */
static int add_folder(struct survey *survey, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_meant_as_icd, alphasort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        add_file(survey, format_text("%s%s%s", folder, ends_with(folder, "/", strcmp) ? "" : "/",
                                     entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return 0;
}

/* A loader in PREFIX/lib, such as conda's, is built to read PREFIX/etc. */
static char *default_vendors(const struct surveyed_loader *loader)
{
    const char *lib = loader ? strstr(loader->path, "/lib/libOpenCL") : NULL;
    char *own = format_text("%.*s%s", lib ? (int)(lib - loader->path) : 0, lib ? loader->path : "",
                            system_vendors);
    if (access(own, F_OK) == 0)
        return own;
    free(own);
    return format_text("%s", system_vendors);
}

static char *chosen_vendors(struct survey *survey)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *place = getenv(variables[i]);
        if (place && *place) {
            survey->vendors_variable = variables[i];
            return format_text("%s", place);
        }
    }
    return default_vendors(survey_loader(survey));
}

/* In place of a folder, ocl-icd takes one .icd file or one library. */
static bool add_single(struct survey *survey, const char *place)
{
    if (ends_with(place, ".icd", strcmp)) {
        char *installed = format_text("%s/%s", system_vendors, place);
        bool is_installed = !strchr(place, '/') && access(installed, F_OK) == 0;
        add_file(survey, format_text("%s", is_installed ? installed : place));
        free(installed);
    } else if (survey->vendors_variable && strstr(base_name(place), ".so")) {
        add_library(survey, survey->vendors_variable, place, strlen(place));
    }
    return survey->drivers.count;
}

void find_drivers(struct survey *survey)
{
    survey->vendors = chosen_vendors(survey);
    int error = add_folder(survey, survey->vendors);
    if (error && !add_single(survey, survey->vendors))
        survey->vendors_error = strerror(error);
    const char *names = getenv("OCL_ICD_FILENAMES");
    for (; names && *(names += strspn(names, ":")); names += strcspn(names, ":"))
        add_library(survey, "OCL_ICD_FILENAMES", names, strcspn(names, ":"));
}
