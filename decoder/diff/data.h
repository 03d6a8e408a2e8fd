/* The hashes that --checksums and --capture leave in a trace, each with the step that produced the
 * data: a kernel's launch, or a read or map, wherever that was later seen to be complete. */
#ifndef DECODER_DIFF_DATA_H
#define DECODER_DIFF_DATA_H

#include "decoder/read/trace.h"
#include "decoder/read/word_map.h"
#include "decoder/support/memory.h"

/* As in the `checksum` note. What was read back has only a size and a hash. */
struct datum {
    uint32_t step;
    uint32_t argument;
    const char *kernel, *name; /* NULL for what was read back */
    uint64_t size, hash, hash_before, changes;
    uint64_t nans, infinities;
};

struct data {
    VECTOR(struct datum) list; /* by step and argument, once concluded */
    struct data_name *names;
    /* While the trace is read. Steps are stored plus one. */
    struct word_map launch_by_thread, read_by_address;
    VECTOR(struct early_read) early_reads;
};

void data_init(struct data *data);
/* `step` is the number of the next call to end. */
void data_observe(struct data *data, const struct event *event, uint32_t step);
void data_conclude(struct data *data);
void data_free(struct data *data);

/* Finds the first datum that both steps have and that differs. */
bool data_differ(const struct data *const sides[2], const uint32_t steps[2],
                 const struct datum *found[2]);

#endif
