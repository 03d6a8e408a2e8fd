/* Finds OpenCL.dll as Windows does: beside the program, then in the system's folder. */
#include <stdlib.h>

#include "decoder/doctor/places.h"
#include "decoder/support/system_windows.h"

static char *system_loader(unsigned bits)
{
    char folder[MAX_PATH] = "";
    if (bits == 32 && sizeof(void *) == 8)
        GetSystemWow64DirectoryA(folder, sizeof folder);
    else
        GetSystemDirectoryA(folder, sizeof folder);
    char *inside = format_text("%s\\", folder), *path = file_beside(inside, "OpenCL.dll");
    free(inside);
    return path;
}

void find_program_libraries(struct surveyed_program *program, uint64_t limit_ms)
{
    (void)limit_ms;
    if (!memchr(program->binary.imports, true, sizeof program->binary.imports))
        return;
    program->loader = file_beside(program->path, "OpenCL.dll");
    if (!program->loader)
        program->loader = system_loader(program->binary.bits);
    if (!program->loader) {
        program->missing_loader = format_text("OpenCL.dll");
        return;
    }
    struct binary loader = {0};
    binary_read(&loader, program->loader);
    memcpy(program->binary.exports, loader.exports, sizeof loader.exports);
}

/* Takes over the path. */
static void add_loader(struct survey *survey, char *path)
{
    if (!path || (survey->loaders.count && strcasecmp(survey->loaders.items[0].path, path) == 0)) {
        free(path);
        return;
    }
    struct surveyed_loader *loader = VECTOR_PUSH(survey->loaders);
    *loader = (struct surveyed_loader){.path = path};
    binary_read(&loader->binary, path);
}

void find_loaders(struct survey *survey, uint64_t limit_ms)
{
    (void)limit_ms;
    survey->os = OS_WINDOWS;
    if (survey->program.loader)
        add_loader(survey, format_text("%s", survey->program.loader));
    add_loader(survey, system_loader(8 * sizeof(void *)));
}

/* Windows has no standard place, only the variables that the vendors' SDKs set. */
void find_development_files(struct survey *survey)
{
    static const char *const variables[] = {"OCL_ROOT", "CUDA_PATH", "INTELOCLSDKROOT"};
    for (size_t i = 0; i < COUNT_OF(variables) && !survey->header; i++) {
        const char *root = getenv(variables[i]);
        char *inside = format_text("%s\\", root ? root : "");
        survey->header = root ? file_beside(inside, "include\\CL\\cl.h") : NULL;
        free(inside);
    }
}
