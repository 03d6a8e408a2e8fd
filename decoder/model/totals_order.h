/* The orders that tables of totals can be put in. */
#ifndef DECODER_MODEL_TOTALS_ORDER_H
#define DECODER_MODEL_TOTALS_ORDER_H

#include <stdint.h>
#include <string.h>

/* The greatest first, but names from A. A table that lacks the column is sorted by its total. */
enum totals_order {
    BY_TOTAL,
    BY_COUNT,
    BY_ERRORS,
    BY_MEAN,
    BY_MEDIAN,
    BY_P99,
    BY_MAX,
    BY_NAME,
    TOTALS_ORDER_COUNT,
};

static inline int compare_rows(uint64_t first_key, const char *first_name, uint64_t second_key,
                               const char *second_name)
{
    if (first_key != second_key)
        return first_key > second_key ? -1 : 1;
    return strcmp(first_name, second_name);
}

static inline uint64_t mean_of(uint64_t total, uint64_t count)
{
    return count ? total / count : 0;
}

#endif
