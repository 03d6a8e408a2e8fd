/* A new file, private to its owner, that takes another's place in one step or not at all. */
#ifndef DECODER_WRITE_REPLACEMENT_H
#define DECODER_WRITE_REPLACEMENT_H

#include <stdbool.h>
#include <stdio.h>

struct replacement {
    FILE *file;
    char *path, *temporary_path;
};

/* Where these fail they set errno and leave nothing behind. */
bool replacement_begin(struct replacement *replacement, const char *path);
/* Fails too if the path has stopped naming the file that `original` has open. */
bool replacement_commit(struct replacement *replacement, int original);
void replacement_discard(struct replacement *replacement);

#endif
