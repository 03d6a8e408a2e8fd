#include "decoder/extract/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "decoder/output/writer.h"
#include "decoder/read/file.h"
#include "decoder/support/memory.h"

#ifndef O_BINARY
#define O_BINARY 0
#endif

static bool holds(const char *path, const void *bytes, size_t size)
{
    const char *reason = NULL;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return false;
    void *found = allocate(size + 1, 1);
    bool is_same = file_read_at(file, 0, found, size + 1) == size && !memcmp(found, bytes, size);
    free(found);
    close(file);
    return is_same;
}

/* Returns 0 or an errno, and leaves no partial file. */
static int create(const char *path, const void *bytes, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return errno;
    int error = fwrite(bytes, 1, size, file) == size ? 0 : errno;
    if (fclose(file) != 0)
        error = errno;
    if (error)
        remove(path);
    return error;
}

bool new_file_write(const char *path, const void *bytes, size_t size)
{
    int error = create(path, bytes, size);
    if (!error || (error == EEXIST && holds(path, bytes, size)))
        return true;
    if (error == EEXIST)
        complain("%s exists and holds something else; remove it, or name another folder with -o",
                 path);
    else
        complain("cannot write %s: %s", path, strerror(error));
    return false;
}
