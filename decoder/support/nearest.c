#include "decoder/support/nearest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 80 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, blind to letter case. */
static size_t edit_distance(const char *word, size_t length, const char *name, size_t name_length)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= name_length; j++)
        row[j] = j;
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < name_length; j++) {
            size_t replace =
                diagonal + (tolower((unsigned char)word[i]) != tolower((unsigned char)name[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replace, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[name_length];
}

struct nearest nearest_start(const char *word, size_t length)
{
    /* A name that needs more than half of the word retyped is no help. */
    return (struct nearest){word, length, NULL, length / 2 + 1};
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance =
        edit_distance(nearest->word, nearest->length, name, smaller(strlen(name), LONGEST_NAME));
    if (nearest->length > 1 && strncmp(name, nearest->word, nearest->length) == 0)
        distance = smaller(distance, 1);
    if (distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
