#include "tools/cltrace/output_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cltrace/format.h"
#include "decoder/write/replacement.h"
#include "tools/cltrace/command.h"

/* What an interrupt would leave behind: the unfinished file, and an empty one in its place. */
static const char *volatile unfinished_path;
static const char *volatile placeholder_path;

static void clean_up_and_die(int number)
{
    if (unfinished_path)
        unlink(unfinished_path);
    if (placeholder_path)
        unlink(placeholder_path);
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_on(int number)
{
    if (signal(number, clean_up_and_die) == SIG_IGN)
        signal(number, SIG_IGN);
}

static bool refuse(const char *path, int error)
{
    complain("%s: cannot write: %s; give -o another file", path, strerror(error));
    return false;
}

static bool fill(FILE *file, const char *path, output_producer *produce, const void *state)
{
    struct writer *out = writer_open(file);
    bool is_whole = produce(out, state);
    int error = writer_close(out);
    return error ? refuse(path, error) : is_whole;
}

static bool is_trace(FILE *file)
{
    char magic[sizeof TRACE_MAGIC - 1];
    rewind(file);
    return fread(magic, sizeof magic, 1, file) == 1 && !memcmp(magic, TRACE_MAGIC, sizeof magic);
}

static bool replace(FILE *old, const char *path, output_producer *produce, const void *state)
{
    if (is_trace(old)) {
        complain("%s is a trace, and would be lost; give -o the name of the file to write", path);
        return false;
    }
    struct replacement replacement;
    if (!replacement_begin(&replacement, path))
        return refuse(path, errno);
    unfinished_path = replacement.temporary_path;
    bool is_whole = fill(replacement.file, path, produce, state);
    unfinished_path = NULL;
    if (!is_whole) {
        replacement_discard(&replacement);
        return false;
    }
    return replacement_commit(&replacement, fileno(old)) || refuse(path, errno);
}

int write_output_file(const char *path, output_producer *produce, const void *state)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_stream = exists && !S_ISREG(status.st_mode);
    FILE *file = fopen(path, is_stream ? "wb" : "a+b");
    if (!file) {
        refuse(path, errno);
        return STATUS_TROUBLE;
    }
    placeholder_path = exists ? NULL : path;
    clean_up_on(SIGINT);
    clean_up_on(SIGTERM);
    bool is_written = (is_stream ? fill : replace)(file, path, produce, state);
    placeholder_path = NULL;
    fclose(file);
    if (!is_written && !exists)
        remove(path);
    return is_written ? 0 : STATUS_TROUBLE;
}
