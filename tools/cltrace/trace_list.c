#include "tools/cltrace/trace_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool has_trace_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcasecmp(suffix, ".cltrace") == 0;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_directory(trace_list *paths, const char *path)
{
    DIR *directory = opendir(path);
    if (!directory) {
        complain("%s: cannot list the directory: %s", path, strerror(errno));
        return false;
    }
    size_t first = paths->count;
    const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (has_trace_suffix(entry->d_name))
            *VECTOR_PUSH(*paths) = format_text("%s%s%s", path, separator, entry->d_name);
    closedir(directory);
    if (paths->count == first) {
        complain("%s: the directory has no *.cltrace file; give traces with other names one by one",
                 path);
        return false;
    }
    qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
    return true;
}

bool trace_list_expand(trace_list *paths, const struct invocation *invocation)
{
    *paths = (trace_list){0};
    for (char **operand = invocation->operands; *operand; operand++) {
        if (!is_directory(*operand)) {
            *VECTOR_PUSH(*paths) = duplicate(*operand, strlen(*operand));
        } else if (!add_directory(paths, *operand)) {
            trace_list_free(paths);
            return false;
        }
    }
    return true;
}

void trace_list_free(trace_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (trace_list){0};
}
