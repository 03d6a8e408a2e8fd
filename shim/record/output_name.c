#include "shim/record/output_name.h"

#include <stdarg.h>
#include <stdio.h>

#include "shim/settings.h"

static const char suffix[] = ".cltrace";

struct path {
    char *text;
    size_t length; /* OS_PATH_SIZE or more once it has overflowed */
};

__attribute__((format(printf, 2, 3))) static void append(struct path *path, const char *format, ...)
{
    if (path->length >= OS_PATH_SIZE)
        return;
    va_list arguments;
    va_start(arguments, format);
    path->length += (size_t)vsnprintf(path->text + path->length, OS_PATH_SIZE - path->length,
                                      format, arguments);
    va_end(arguments);
}

const char *output_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                            "MV2_COMM_WORLD_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *rank = os_variable(variables[i]);
        if (rank && *rank && !rank[strspn(rank, "0123456789")])
            return rank;
    }
    return NULL;
}

static bool expand(struct path *path, char letter)
{
    char host[256];
    switch (letter) {
    case 'p':
        append(path, "%u", (unsigned)os_process_id());
        return true;
    case 'n':
        append(path, "%s", os_program_name());
        return true;
    case 'h':
        os_host_name(host, sizeof host);
        append(path, "%s", host);
        return true;
    case 'r':
        append(path, "%s", output_rank() ? output_rank() : "0");
        return true;
    case '%':
        append(path, "%%");
        return true;
    default:
        return false;
    }
}

static void make_distinct(struct path *path, unsigned attempt)
{
    size_t suffix_length = sizeof suffix - 1;
    if (path->length < OS_PATH_SIZE && path->length >= suffix_length &&
        strcmp(path->text + path->length - suffix_length, suffix) == 0)
        path->length -= suffix_length;
    append(path, ".%u", (unsigned)os_process_id());
    if (attempt > 1)
        append(path, ".%u", attempt);
    append(path, "%s", suffix);
}

bool output_name(char text[OS_PATH_SIZE], unsigned attempt)
{
    const char *pattern = setting_text(SETTING_output);
    struct path path = {.text = text};
    text[0] = '\0';
    if (!pattern) {
        pattern = "%n";
        attempt++;
    }
    if (!os_path_is_absolute(pattern))
        append(&path, "%s/", os_start_directory());
    for (; *pattern; pattern++) {
        if (*pattern == '%' && expand(&path, pattern[1])) {
            pattern++;
            continue;
        }
        if (*pattern == '%' && attempt == 0)
            os_message("CLTRACE_OUTPUT: keeping %.2s as it is; the patterns are %%p, %%n, %%h, "
                       "%%r and %%%%",
                       pattern);
        append(&path, "%c", *pattern);
    }
    if (attempt > 0)
        make_distinct(&path, attempt);
    return path.length < OS_PATH_SIZE;
}
