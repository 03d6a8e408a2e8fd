/* The line on a terminal's stderr that says how far a slow command has read. The reader draws it,
 * so every command has it, and whatever else writes takes it away first. */
#ifndef DECODER_SUPPORT_PROGRESS_H
#define DECODER_SUPPORT_PROGRESS_H

#include <stdio.h>

/* Starts the second or two in which nothing is shown. Without this call, nothing ever is. */
void progress_start(void);
void progress_show(const char *verb, const char *path, unsigned thousandths);
void progress_erase(void);
/* Before a write. Once standard output has gone to a terminal, or to a pipe that may lead to one,
 * the line stays away. */
void progress_make_way(FILE *file);

#endif
