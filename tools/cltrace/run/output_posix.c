#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "decoder/read/peek.h"
#include "tools/cltrace/run/output.h"
#include "tools/cltrace/run/pattern.h"

static char *wildcard_for(const char *pattern)
{
    return pattern_wildcard(pattern, "*?[\\");
}

trace_list output_candidates(const char *pattern)
{
    trace_list paths = {0};
    char *named = wildcard_for(pattern);
    size_t stem = strlen(named) - (fnmatch("*" SUFFIX, named, 0) == 0 ? strlen(SUFFIX) : 0);
    char *siblings = format_text("%.*s.[0-9]*" SUFFIX, (int)stem, named);
    glob_t found = {0};
    glob(named, GLOB_PERIOD, NULL, &found);
    size_t named_count = found.gl_pathc;
    glob(siblings, GLOB_PERIOD | GLOB_APPEND, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (i < named_count || fnmatch(named, found.gl_pathv[i], FNM_PATHNAME) != 0)
            *VECTOR_PUSH(paths) = format_text("%s", found.gl_pathv[i]);
    globfree(&found);
    free(siblings);
    free(named);
    return paths;
}

static char *make_absolute(const char *pattern)
{
    if (*pattern == '/')
        return format_text("%s", pattern);
    char *folder = getcwd(NULL, 0);
    if (!folder) {
        complain("cannot find the current directory: %s; give -o an absolute path",
                 strerror(errno));
        return NULL;
    }
    char *absolute = pattern_inside(folder, '/', pattern);
    free(folder);
    return absolute;
}

static char *folder_of(const char *pattern)
{
    return duplicate(pattern, (size_t)(strrchr(pattern, '/') + 1 - pattern));
}

static bool check_folder(const char *pattern)
{
    char *folder_pattern = folder_of(pattern);
    char *folder = output_fixed_path(folder_pattern);
    bool usable = !folder || access(folder, W_OK | X_OK) == 0;
    if (!usable)
        complain("cannot write a trace in %s: %s; choose another place with -o", folder,
                 strerror(errno));
    free(folder);
    free(folder_pattern);
    return usable;
}

/* Why the shim will not put a trace at this path; NULL if it will. */
static const char *obstacle_at(const char *path)
{
    struct stat status;
    struct trace_header header;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? NULL : strerror(errno);
    if (S_ISDIR(status.st_mode))
        return "it is a directory";
    if (S_ISLNK(status.st_mode))
        return "it is a symbolic link";
    if (!S_ISREG(status.st_mode) || (status.st_size && !trace_peek_header(path, &header)))
        return "it exists and is not a readable trace";
    return NULL;
}

static bool check_file(const char *pattern)
{
    char *path = output_fixed_path(pattern);
    const char *obstacle = path ? obstacle_at(path) : NULL;
    if (obstacle)
        complain("cannot write the trace to %s: %s; name another file with -o", path, obstacle);
    free(path);
    return !obstacle;
}

char *choose_output(const char *wanted)
{
    char *pattern = make_absolute(wanted ? wanted : DEFAULT_NAME);
    if (pattern && !(check_folder(pattern) && check_file(pattern))) {
        free(pattern);
        return NULL;
    }
    return pattern;
}

char *why_output_failed(const char *pattern)
{
    struct rlimit limit;
    struct statvfs disk;
    glob_t found = {0};
    char *folder = folder_of(pattern);
    char *wildcard = wildcard_for(folder);
    char *reason = NULL;
    if (glob(wildcard, GLOB_PERIOD, NULL, &found) != 0)
        reason = format_text("no folder matches %s; create it first", folder);
    else if (statvfs(found.gl_pathv[0], &disk) == 0 && disk.f_blocks && !disk.f_bavail)
        reason = format_text("the disk of %s is full; choose another place with -o", folder);
    else if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < sizeof(struct trace_header))
        reason = format_text("the file size limit allows no trace; raise it with ulimit -f");
    globfree(&found);
    free(wildcard);
    free(folder);
    return reason;
}
