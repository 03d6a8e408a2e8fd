#include "tools/cltrace/trace_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "decoder/output/location.h"
#include "decoder/read/peek.h"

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

/* Rank 2 comes before rank 10. Windows has no strverscmp. */
static int compare_paths(const void *a, const void *b)
{
    const char *left = *(char *const *)a, *right = *(char *const *)b, *digits = "0123456789";
    for (; *left && *left == *right; left++)
        right++;
    int more_digits = (int)strspn(left, digits) - (int)strspn(right, digits);
    return more_digits ? more_digits : strcmp(left, right);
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

static bool is_fork_of(const char *path, const struct trace_header *parent)
{
    struct trace_header header;
    if (!trace_peek_header(path, &header) || header.run_id != parent->run_id)
        return false;
    struct trace *trace = trace_open(path, TRACE_SILENT);
    if (!trace)
        return false;
    bool is_fork = false;
    for (struct event event; trace_next(trace, &event) && event.kind == EVENT_NOTE;)
        is_fork |= event.note->kind == NOTE_forked &&
                   event.note->fields[FIELD_forked_parent_pid].number == parent->pid;
    trace_close(trace);
    return is_fork;
}

void trace_list_add_forks(trace_list *paths)
{
    const char *path = paths->items[0];
    struct trace_header header;
    if (!trace_peek_header(path, &header))
        return;
    int folder_length = (int)(base_name(path) - path);
    char *folder = format_text("%.*s.", folder_length, path);
    DIR *directory = opendir(folder);
    free(folder);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char *other = format_text("%.*s%s", folder_length, path, entry->d_name);
        if (has_trace_suffix(other) && is_fork_of(other, &header))
            *VECTOR_PUSH(*paths) = other;
        else
            free(other);
    }
    closedir(directory);
    qsort(paths->items + 1, paths->count - 1, sizeof *paths->items, compare_paths);
}

void trace_list_free(trace_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (trace_list){0};
}
