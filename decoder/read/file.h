/* The system's side of reading a trace. Files are read and never mapped: one that shrinks under a
 * mapping would kill the reader. */
#ifndef DECODER_READ_FILE_H
#define DECODER_READ_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A descriptor, for close(). For anything but a readable regular file, -1 and the reason. */
int file_open_regular(const char *path, const char **reason);
uint64_t file_size(int file);
/* Fewer than `size` bytes at the end of the file or after an error. */
size_t file_read_at(int file, uint64_t offset, void *bytes, size_t size);
bool file_has_writer(int file);

#endif
