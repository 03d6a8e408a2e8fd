/* Many durations in bounded memory: their sum exactly, and percentiles to within 0.1%. */
#ifndef DECODER_MODEL_DURATIONS_H
#define DECODER_MODEL_DURATIONS_H

#include "decoder/read/word_map.h"

/* Starts zeroed. */
struct durations {
    uint64_t count, total_ns, longest_ns;
    struct word_map counts; /* by rounded duration */
};

void durations_add(struct durations *durations, uint64_t ns);
/* The least duration that this share of them does not exceed; 0 if there are none. */
uint64_t durations_percentile(const struct durations *durations, unsigned percent);
void durations_free(struct durations *durations);

#endif
