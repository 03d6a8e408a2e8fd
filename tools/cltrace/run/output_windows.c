#include <stdlib.h>

#include "decoder/read/peek.h"
#include "decoder/support/system_windows.h"
#include "tools/cltrace/run/output.h"
#include "tools/cltrace/run/pattern.h"

static char *folder_of(const char *path)
{
    int length = (int)strlen(path);
    while (length && !strchr("\\/", path[length - 1]))
        length--;
    return format_text("%.*s", length, path);
}

static bool has(const trace_list *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return true;
    return false;
}

/* Windows expands only the last part of a path, so this takes one starred part at a time. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_matches(trace_list *paths, const char *wildcard)
{
    const char *rest = wildcard + strcspn(wildcard, "*");
    rest += strcspn(rest, "\\/");
    char *part = duplicate(wildcard, (size_t)(rest - wildcard)), *folder = folder_of(part);
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(part, &found);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileA(search, &found)) {
        char *path = format_text("%s%s%s", folder, found.cFileName, rest);
        if (*rest && found.cFileName[strspn(found.cFileName, ".")])
            add_matches(paths, path);
        else if (!*rest && !has(paths, path))
            *VECTOR_PUSH(*paths) = format_text("%s", path);
        free(path);
    }
    FindClose(search);
    free(folder);
    free(part);
}

trace_list output_candidates(const char *pattern)
{
    trace_list paths = {0};
    char *named = pattern_wildcard(pattern, "");
    const char *suffix = strrchr(named, '.');
    size_t stem = suffix && strcmp(suffix, SUFFIX) == 0 ? (size_t)(suffix - named) : strlen(named);
    char *siblings = format_text("%.*s.*" SUFFIX, (int)stem, named);
    add_matches(&paths, named);
    add_matches(&paths, siblings);
    free(siblings);
    free(named);
    return paths;
}

static char *make_absolute(const char *pattern)
{
    char folder[WINDOWS_PATH_SIZE] = ".";
    if (strchr("\\/", pattern[0]) || pattern[1] == ':')
        return format_text("%s", pattern);
    GetCurrentDirectoryA(sizeof folder, folder);
    return pattern_inside(folder, '\\', pattern);
}

/* Rights on Windows are too varied to be asked about, so this makes a file there. */
char *why_output_failed(const char *pattern)
{
    char *folder_pattern = folder_of(pattern), *folder = output_fixed_path(folder_pattern);
    char *reason = NULL, trial[MAX_PATH];
    if (folder && strlen(folder) < MAX_PATH - sizeof "clt1234.tmp") {
        if (GetTempFileNameA(folder, "clt", 0, trial))
            DeleteFileA(trial);
        else
            reason = format_text("cannot write a trace in %s: %s; choose another place with -o",
                                 folder, last_error_text());
    }
    free(folder);
    free(folder_pattern);
    return reason;
}

static char *why_file_is_in_the_way(const char *pattern)
{
    WIN32_FILE_ATTRIBUTE_DATA file;
    struct trace_header header;
    char *path = output_fixed_path(pattern), *reason = NULL;
    const DWORD unusable = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
    if (path && GetFileAttributesExA(path, GetFileExInfoStandard, &file) &&
        ((file.dwFileAttributes & unusable) ||
         (file.nFileSizeLow && !trace_peek_header(path, &header))))
        reason = format_text("cannot write the trace to %s: it exists and is not a readable "
                             "trace; name another file with -o",
                             path);
    free(path);
    return reason;
}

char *choose_output(const char *wanted)
{
    char *pattern = make_absolute(wanted ? wanted : DEFAULT_NAME);
    char *reason = why_output_failed(pattern);
    if (!reason && !(reason = why_file_is_in_the_way(pattern)))
        return pattern;
    complain("%s", reason);
    free(reason);
    free(pattern);
    return NULL;
}
