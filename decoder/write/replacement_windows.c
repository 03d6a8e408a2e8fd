#include "decoder/write/replacement.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include "decoder/read/file.h"
#include "decoder/support/memory.h"
#include "decoder/support/system_windows.h"

static void release(struct replacement *replacement)
{
    free(replacement->path);
    free(replacement->temporary_path);
}

bool replacement_begin(struct replacement *replacement, const char *path)
{
    replacement->path = format_text("%s", path);
    replacement->temporary_path = format_text("%s.%lu.tmp", path, GetCurrentProcessId());
    replacement->file = fopen(replacement->temporary_path, "wb");
    if (!replacement->file)
        release(replacement);
    return replacement->file;
}

static bool still_names(const char *path, int original)
{
    const char *reason = NULL;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return false;
    BY_HANDLE_FILE_INFORMATION named, opened;
    bool is_same = GetFileInformationByHandle((HANDLE)_get_osfhandle(file), &named) &&
                   GetFileInformationByHandle((HANDLE)_get_osfhandle(original), &opened) &&
                   named.nFileIndexLow == opened.nFileIndexLow &&
                   named.nFileIndexHigh == opened.nFileIndexHigh;
    close(file);
    return is_same;
}

/* A rename cannot replace a file that is open, as the original is. */
static bool exchange(const struct replacement *replacement)
{
    char *aside = format_text("%s.old", replacement->temporary_path);
    bool is_aside = MoveFileA(replacement->path, aside);
    bool is_done = is_aside && MoveFileA(replacement->temporary_path, replacement->path);
    if (is_done)
        DeleteFileA(aside);
    else if (is_aside)
        MoveFileA(aside, replacement->path);
    free(aside);
    return is_done;
}

bool replacement_commit(struct replacement *replacement, int original)
{
    FILE *file = replacement->file;
    bool is_written = fflush(file) == 0 && !ferror(file) && _commit(_fileno(file)) == 0;
    fclose(file);
    replacement->file = NULL;
    if (is_written && still_names(replacement->path, original) && exchange(replacement)) {
        release(replacement);
        return true;
    }
    if (is_written)
        errno = EBUSY;
    replacement_discard(replacement);
    return false;
}

void replacement_discard(struct replacement *replacement)
{
    int error = errno;
    if (replacement->file)
        fclose(replacement->file);
    remove(replacement->temporary_path);
    release(replacement);
    errno = error;
}
