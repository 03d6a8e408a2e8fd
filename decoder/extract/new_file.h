/* Files that are only ever created, so that nothing is overwritten and no link is followed. */
#ifndef DECODER_EXTRACT_NEW_FILE_H
#define DECODER_EXTRACT_NEW_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* A file that already has these very bytes counts as written. False, having said why. */
bool new_file_write(const char *path, const void *bytes, size_t size);

#endif
