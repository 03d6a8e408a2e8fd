/* Reads buffers, images and shared virtual memory through the program's queue, a piece at a time.
 */
#ifndef SHIM_ACT_CHECKSUMS_MEMORY_H
#define SHIM_ACT_CHECKSUMS_MEMORY_H

#include "shim/act/checksums_survey.h"
#include "shim/entry/library.h"

struct memory {
    uint64_t handle; /* or the address of shared memory */
    uint64_t size;
    bool is_shared;
    bool is_read_only;
    bool is_hidden_from_host;
    /* Of an image. `pixel_size` is 0 for anything else. */
    size_t pixel_size, width, height;
    struct element channel;
};

/* `size` is 0 for what cannot be read, such as a pipe. */
struct memory memory_of_object(struct library *library, uint64_t mem);
struct memory memory_at(uint64_t address);

struct reader {
    struct library *library;
    uint64_t queue;
    uint8_t *piece;
    uint64_t scratch; /* a buffer on the way from one that is hidden from the host */
};

/* These give NULL, or the reason why they could not. */
const char *reader_survey(struct reader *reader, const struct memory *memory,
                          struct survey *survey);
/* Waits for the events, or without any for all that is in the queue. */
const char *reader_catch_up(const struct reader *reader, uint64_t event_count, uint64_t events);
void reader_close(struct reader *reader);

#endif
