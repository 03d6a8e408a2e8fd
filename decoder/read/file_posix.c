#include "decoder/read/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int file_open_regular(const char *path, const char **reason)
{
    /* Merely opening a device or a FIFO can block or have effects, so look first. */
    struct stat status;
    if (stat(path, &status) != 0) {
        *reason = strerror(errno);
        return -1;
    }
    if (!S_ISREG(status.st_mode)) {
        *reason = S_ISDIR(status.st_mode)
                      ? "it is a directory; name a file in it"
                      : "it is a pipe, socket or device; save the trace to a file first";
        return -1;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        *reason = strerror(errno);
    return file;
}

uint64_t file_size(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

size_t file_read_at(int file, uint64_t offset, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return done;
}

bool file_has_writer(int file)
{
    if (flock(file, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(file, LOCK_UN);
    return false;
}
