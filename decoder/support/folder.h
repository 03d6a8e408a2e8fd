#ifndef DECODER_SUPPORT_FOLDER_H
#define DECODER_SUPPORT_FOLDER_H

#include <stdbool.h>

/* Makes the folder unless it exists. False, having said why, if it cannot. */
bool folder_create(const char *path);

#endif
