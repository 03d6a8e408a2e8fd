#include "decoder/support/progress.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The line must not wrap, since a carriage return goes back over one row only. */
enum { QUIET_SECONDS = 2, NAME_WIDTH = 32, LINE_SIZE = 64 };

static bool is_wanted;
static bool output_is_in_a_file;
static time_t started;
static char shown[LINE_SIZE];

void progress_start(void)
{
    struct stat output;
    is_wanted = isatty(fileno(stderr));
    output_is_in_a_file = fstat(fileno(stdout), &output) == 0 && S_ISREG(output.st_mode);
    started = time(NULL);
}

void progress_show(const char *verb, const char *path, unsigned thousandths)
{
    if (!is_wanted || time(NULL) - started < QUIET_SECONDS)
        return;
    size_t length = strlen(path);
    size_t cut = length > NAME_WIDTH ? length - NAME_WIDTH : 0;
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "cltrace: %s %s%s: %u%%", verb, cut ? "..." : "", path + cut,
             thousandths / 10);
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    if (strcmp(line, shown) == 0)
        return;
    if (strlen(line) < strlen(shown))
        progress_erase();
    fprintf(stderr, "\r%s", line);
    memcpy(shown, line, sizeof shown);
}

void progress_erase(void)
{
    if (*shown)
        fprintf(stderr, "\r%*s\r", (int)strlen(shown), "");
    *shown = '\0';
}

void progress_make_way(FILE *file)
{
    if (file == stdout && !output_is_in_a_file)
        is_wanted = false;
    if (file == stderr || !is_wanted)
        progress_erase();
}
