#include "tools/cltrace/run/preload_windows.h"

#include <stdlib.h>

#include "cltrace/settings.h"
#include "decoder/output/writer.h"
#include "tools/cltrace/run/executable.h"
#include "tools/cltrace/run/imports_windows.h"
#include "tools/cltrace/run/preload.h"

#define LIBRARY_NAME "OpenCL.dll"

/* An OpenCL.dll beside the program is the one that it would have got. */
bool preload_tracer(struct launch *launch)
{
    char *program = executable_locate(launch->arguments[0]);
    char *programs_own = program ? file_beside(program, LIBRARY_NAME) : NULL;
    char *tracer = file_beside(own_path(), LIBRARY_NAME);
    if (programs_own && !launch_get(launch, REAL_LIBRARY_VARIABLE) &&
        !(tracer && strcasecmp(tracer, programs_own) == 0))
        launch_set(launch, REAL_LIBRARY_VARIABLE, programs_own);
    free(tracer);
    free(programs_own);
    free(program);
    return true;
}

static bool is_ascii(const char *text)
{
    while (*text > 0)
        text++;
    return !*text;
}

/* An import's name is read in the program's code page. */
static bool import_by_plain_name(struct image *image, const char *library, const char *program)
{
    char short_path[WINDOWS_PATH_SIZE];
    if (!is_ascii(library) && GetShortPathNameA(library, short_path, sizeof short_path))
        library = short_path;
    if (!is_ascii(library))
        complain("a program cannot be made to load %s; move cltrace to a folder with an ASCII name",
                 library);
    else if (!image_import_first(image, library))
        complain("cannot make %s load %s: %s; copy that DLL beside it instead", program, library,
                 last_error_text());
    else
        return true;
    return false;
}

bool preload_into(HANDLE process, const char *program)
{
    struct image image;
    if (!image_read(&image, process)) {
        complain("cannot look into %s: %s; a 64-bit program needs the 64-bit cltrace.exe", program,
                 last_error_text());
        return false;
    }
    if (image.is_managed) {
        complain("%s is a .NET program; copy cltrace's " LIBRARY_NAME " beside it and start it "
                 "as usual",
                 program);
        return false;
    }
    const char *name = image.bits == 8 * sizeof(void *) ? LIBRARY_NAME : "x86\\" LIBRARY_NAME;
    char *library = file_beside(own_path(), name);
    if (!library)
        complain("%s is a %u-bit program, and there is no %s beside %s; put cltrace's own there",
                 program, image.bits, name, own_path());
    bool is_done = library && import_by_plain_name(&image, library, program);
    free(library);
    return is_done;
}
