/* Notes the .icd files that the loader is about to read, byte for byte. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shim/os/posix/linker.h"
#include "shim/record/note.h"

enum { CONTENTS_SIZE = 1024 };

static const char system_vendors[] = "/etc/OpenCL/vendors";

static bool is_icd_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".icd") == 0;
}

static void note_file(const char *path)
{
    char contents[CONTENTS_SIZE];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = file < 0 ? -1 : pread(file, contents, sizeof contents, 0);
    NOTE_WRITE(icd_file, [FIELD_icd_file_path] = field_text(path),
               [FIELD_icd_file_contents] = field_bytes(contents, size < 0 ? 0 : (size_t)size),
               [FIELD_icd_file_error] = field_text(size < 0 ? strerrordesc_np(errno) : NULL));
    if (file >= 0)
        close(file);
}

static void note_place(const char *place)
{
    DIR *directory = opendir(place);
    /* ocl-icd also takes one .icd file, or a library. */
    bool is_one_driver = !directory && (is_icd_name(place) || strstr(basename(place), ".so"));
    NOTE_WRITE(icd_search, [FIELD_icd_search_place] = field_text(place),
               [FIELD_icd_search_error] =
                   field_text(directory || is_one_driver ? NULL : strerrordesc_np(errno)));
    char path[OS_PATH_SIZE];
    if (!directory) {
        snprintf(path, sizeof path, "%s/%.*s", system_vendors, NAME_MAX, place);
        if (is_icd_name(place))
            note_file(!strchr(place, '/') && access(path, F_OK) == 0 ? path : place);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (is_icd_name(entry->d_name) &&
            snprintf(path, sizeof path, "%s/%s", place, entry->d_name) < (int)sizeof path)
            note_file(path);
    }
    closedir(directory);
}

/* A loader in PREFIX/lib, such as conda's, is built to read PREFIX/etc. */
static const char *default_place(const char *loader, char path[OS_PATH_SIZE])
{
    const char *lib = strstr(loader, "/lib/libOpenCL");
    snprintf(path, OS_PATH_SIZE, "%.*s%s", lib ? (int)(lib - loader) : 0, loader, system_vendors);
    return access(path, F_OK) == 0 ? path : system_vendors;
}

static void note_places(void *loader)
{
    char path[OS_PATH_SIZE];
    const char *place = getenv("OCL_ICD_VENDORS");
    if (!place || !*place)
        place = getenv("OPENCL_VENDOR_PATH");
    note_place(place && *place ? place : default_place(loader, path));
}

void os_note_installed_drivers(uintptr_t loader)
{
    if (os_module_function(loader, "clIcdGetPlatformIDsKHR"))
        return;
    char *stack = os_allocate(OS_ASIDE_STACK_SIZE);
    if (!stack)
        return;
    os_run_aside(note_places, (void *)elf_module_name(loader), stack + OS_ASIDE_STACK_SIZE);
    os_free(stack, OS_ASIDE_STACK_SIZE);
}
