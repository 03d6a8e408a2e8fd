#include "decoder/write/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/support/memory.h"

static void release(struct replacement *replacement)
{
    if (replacement->file)
        fclose(replacement->file);
    free(replacement->path);
    free(replacement->temporary_path);
}

bool replacement_begin(struct replacement *replacement, const char *path)
{
    *replacement = (struct replacement){.path = realpath(path, NULL)};
    if (!replacement->path)
        return false;
    int folder_length = (int)(strrchr(replacement->path, '/') - replacement->path);
    replacement->temporary_path =
        format_text("%.*s/.cltrace-XXXXXX", folder_length, replacement->path);
    int file = mkostemp(replacement->temporary_path, O_CLOEXEC);
    if (file < 0) {
        release(replacement);
        return false;
    }
    replacement->file = fdopen(file, "wb");
    if (!replacement->file)
        out_of_memory();
    return true;
}

static bool still_names(const char *path, int file)
{
    struct stat named;
    struct stat opened;
    if (stat(path, &named) != 0 || fstat(file, &opened) != 0)
        return false;
    errno = ESTALE;
    return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool replacement_commit(struct replacement *replacement, int original)
{
    FILE *file = replacement->file;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 ||
        !still_names(replacement->path, original) ||
        rename(replacement->temporary_path, replacement->path) != 0) {
        replacement_discard(replacement);
        return false;
    }
    release(replacement);
    return true;
}

void replacement_discard(struct replacement *replacement)
{
    int error = errno;
    unlink(replacement->temporary_path);
    release(replacement);
    errno = error;
}
