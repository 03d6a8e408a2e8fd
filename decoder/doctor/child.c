#include "decoder/doctor/child.h"

#include <unistd.h>

#include "decoder/read/file.h"

char *child_take_text(int file, size_t most, size_t *size)
{
    uint64_t whole = file_size(file);
    *size = whole < most ? (size_t)whole : most;
    char *text = allocate(*size + 1, 1);
    *size = file_read_at(file, whole - *size, text, *size);
    close(file);
    return text;
}
