#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "cltrace/macros.h"
#include "decoder/output/writer.h"
#include "tools/cltrace/run/preload.h"

#define LIBRARY_NAME "libcltrace.so"

static char *find_library(void)
{
    static const char *const places[] = {".", LIBDIR_FROM_BINDIR};
    char *folder = realpath("/proc/self/exe", NULL);
    if (!folder) {
        complain("cannot find " LIBRARY_NAME ": /proc/self/exe: %s; mount /proc", strerror(errno));
        return NULL;
    }
    *strrchr(folder, '/') = '\0';
    char *library = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !library; i++) {
        char *candidate = format_text("%s/%s/" LIBRARY_NAME, folder, places[i]);
        library = realpath(candidate, NULL);
        free(candidate);
    }
    if (!library)
        complain("cannot find " LIBRARY_NAME " in %s or %s/" LIBDIR_FROM_BINDIR
                 "; keep it with the cltrace that it was built with",
                 folder, folder);
    free(folder);
    return library;
}

/* The dynamic linker splits LD_PRELOAD at spaces and colons, expands $LIB, and has no quoting. */
static bool can_be_preloaded(const char *path)
{
    return *path == '/' && !strpbrk(path, " :$");
}

/* Whoever else could write there would choose the code that the program loads. */
static bool make_private_folder(const char *folder)
{
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        return false;
    errno = EACCES;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* The link stays, because the program's children can outlive the run. Later runs reuse it. */
static char *link_under_plain_name(const char *library)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = format_text("%s/cltrace-%u",
                               temporary && can_be_preloaded(temporary) ? temporary : P_tmpdir,
                               (unsigned)geteuid());
    char *link = format_text("%s/libcltrace-%016" PRIx64 ".so", folder,
                             trace_hash(library, strlen(library)));
    if (!make_private_folder(folder) || (symlink(library, link) != 0 && errno != EEXIST)) {
        complain("LD_PRELOAD cannot name %s, and %s is no private place for a link to it: %s; "
                 "set TMPDIR to another folder",
                 library, folder, strerror(errno));
        free(link);
        link = NULL;
    }
    free(folder);
    return link;
}

bool preload_tracer(struct launch *launch)
{
    char *library = find_library();
    if (library && !can_be_preloaded(library)) {
        char *link = link_under_plain_name(library);
        free(library);
        library = link;
    }
    if (!library)
        return false;
    /* First, because another preloaded OpenCL library need not forward its calls. */
    launch_prepend(launch, "LD_PRELOAD", library);
    /* A shared ASan runtime otherwise refuses to start behind any preloaded library. */
    launch_prepend(launch, "ASAN_OPTIONS", "verify_asan_link_order=0");
    free(library);
    return true;
}
