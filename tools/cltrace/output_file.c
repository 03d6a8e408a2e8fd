#include "tools/cltrace/output_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cltrace/format.h"
#include "decoder/read/file.h"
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

static bool refuse(const char *path, const char *reason)
{
    complain("%s: cannot write: %s; give -o another file", path, reason);
    return false;
}

static bool fill(FILE *file, const char *path, output_producer *produce, const void *state)
{
    struct writer *out = writer_open(file);
    bool is_whole = produce(out, state);
    int error = writer_close(out);
    return error ? refuse(path, strerror(error)) : is_whole;
}

static bool is_trace(int file)
{
    char magic[sizeof TRACE_MAGIC - 1];
    return file_read_at(file, 0, magic, sizeof magic) == sizeof magic &&
           memcmp(magic, TRACE_MAGIC, sizeof magic) == 0;
}

static bool replace(int old, const char *path, output_producer *produce, const void *state)
{
    if (is_trace(old)) {
        complain("%s is a trace, and would be lost; give -o the name of the file to write", path);
        return false;
    }
    struct replacement replacement;
    if (!replacement_begin(&replacement, path))
        return refuse(path, strerror(errno));
    unfinished_path = replacement.temporary_path;
    bool is_whole = fill(replacement.file, path, produce, state);
    unfinished_path = NULL;
    if (!is_whole) {
        replacement_discard(&replacement);
        return false;
    }
    return replacement_commit(&replacement, old) || refuse(path, strerror(errno));
}

static bool write_stream(const char *path, output_producer *produce, const void *state)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return refuse(path, strerror(errno));
    bool is_written = fill(file, path, produce, state);
    fclose(file);
    return is_written;
}

static bool write_regular(const char *path, output_producer *produce, const void *state)
{
    /* This refuses a read-only file, and gives a new one something to replace. */
    FILE *probe = fopen(path, "ab");
    if (!probe)
        return refuse(path, strerror(errno));
    fclose(probe);
    const char *reason = NULL;
    int old = file_open_regular(path, &reason);
    if (old < 0)
        return refuse(path, reason);
    bool is_written = replace(old, path, produce, state);
    close(old);
    return is_written;
}

int write_output_file(const char *path, output_producer *produce, const void *state)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_stream(path, produce, state) ? 0 : STATUS_TROUBLE;
    bool is_new = !exists && errno == ENOENT;
    placeholder_path = is_new ? path : NULL;
    clean_up_on(SIGINT);
    clean_up_on(SIGTERM);
    bool is_written = write_regular(path, produce, state);
    placeholder_path = NULL;
    if (!is_written && is_new)
        remove(path);
    return is_written ? 0 : STATUS_TROUBLE;
}
