#include "decoder/support/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/output/writer.h"

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

bool folder_create(const char *path)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    complain("%s: cannot make the folder: %s", path, strerror(errno));
    return false;
}
