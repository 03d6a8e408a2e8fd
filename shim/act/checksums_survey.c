#include "shim/act/checksums_survey.h"

#include "shim/record/peek.h"

enum { MAX_CELLS = 1 << 21, MAX_CELL_SIZE = 1 << 20, HALF_SIZE = 2, SINGLE_SIZE = 4 };

struct cell {
    uint32_t fingerprint;
    uint16_t nans, infinities; /* up to UINT16_MAX */
};

static size_t table_size(const struct survey *survey)
{
    return (size_t)(survey->size / survey->cell_size + 1) * sizeof *survey->cells;
}

bool survey_start(struct survey *survey, uint64_t size, struct element element)
{
    /* Smaller cells would too often be written with what they happened to hold. */
    size_t cell_size = element.size > SINGLE_SIZE ? element.size : SINGLE_SIZE;
    while (size / cell_size > MAX_CELLS && cell_size < MAX_CELL_SIZE)
        cell_size *= 2;
    *survey = (struct survey){.element = element, .size = size, .cell_size = cell_size};
    XXH3_64bits_reset(&survey->hashing);
    survey->cells = os_allocate(table_size(survey));
    return survey->cells;
}

void survey_end(struct survey *survey)
{
    if (survey->cells)
        os_free(survey->cells, table_size(survey));
    survey->cells = NULL;
}

static uint64_t scramble(uint64_t word)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    word *= odd;
    return (word ^ word >> 32) * odd;
}

/* Of a single value, it is 0 for zero. */
static uint32_t fingerprint_of(const uint8_t *bytes, size_t size)
{
    if (size > sizeof(uint64_t))
        return trace_checksum(bytes, size);
    uint64_t word = peek_word((uintptr_t)bytes, size);
    return (uint32_t)(size <= sizeof(uint32_t) ? word : scramble(word) >> 32);
}

/* `first` is left alone where there are none. */
HOT_INLINE struct oddities count_as(const uint8_t *bytes, size_t size, size_t width,
                                    uint64_t infinity, size_t *first)
{
    struct oddities found = {0};
    for (size_t end = size - size % width; end > 0; end -= width) {
        uint64_t magnitude =
            peek_word((uintptr_t)bytes + end - width, width) & (infinity | (infinity - 1));
        if (UNLIKELY(magnitude >= infinity)) {
            found.nans += magnitude > infinity;
            found.infinities += magnitude == infinity;
            *first = end - width;
        }
    }
    return found;
}

HOT_INLINE struct oddities count_oddities(struct element element, const uint8_t *bytes, size_t size,
                                          size_t *first)
{
    if (!element.is_floating)
        return (struct oddities){0};
    if (element.size == HALF_SIZE)
        return count_as(bytes, size, HALF_SIZE, 0x7C00, first);
    if (element.size == SINGLE_SIZE)
        return count_as(bytes, size, SINGLE_SIZE, 0x7F800000, first);
    return count_as(bytes, size, sizeof(uint64_t), 0x7FF0000000000000, first);
}

static uint16_t saturated(uint64_t count)
{
    return count < UINT16_MAX ? (uint16_t)count : UINT16_MAX;
}

static uint64_t growth(uint16_t before, uint64_t after)
{
    return before < UINT16_MAX && after > before ? after - before : 0;
}

static void remember_cell(struct survey *survey, size_t index, const uint8_t *bytes, size_t size)
{
    size_t first;
    struct oddities found = count_oddities(survey->element, bytes, size, &first);
    survey->before.nans += found.nans;
    survey->before.infinities += found.infinities;
    survey->cells[index] = (struct cell){fingerprint_of(bytes, size), saturated(found.nans),
                                         saturated(found.infinities)};
}

static void compare_cell(struct survey *survey, size_t index, const uint8_t *bytes, size_t size)
{
    struct cell before = survey->cells[index];
    uint32_t fingerprint = fingerprint_of(bytes, size);
    if (fingerprint == before.fingerprint)
        return;
    /* Whether writing zero is a change depends on whether the driver's memory was fresh. */
    if (fingerprint)
        survey->changes += scramble((uint64_t)index << 32 | fingerprint);
    size_t first = 0;
    struct oddities found = count_oddities(survey->element, bytes, size, &first);
    if (!found.nans && !found.infinities)
        return;
    if (!survey->added.nans && !survey->added.infinities)
        survey->first_added = ((uint64_t)index * survey->cell_size + first) / survey->element.size;
    survey->added.nans += growth(before.nans, found.nans);
    survey->added.infinities += growth(before.infinities, found.infinities);
}

/* A kernel may store anything in the fourth place of a vector of three. */
static void clear_padding(size_t width, uint8_t *bytes, size_t size)
{
    for (size_t end = 4 * width; end <= size; end += 4 * width)
        __builtin_memset(bytes + end - width, 0, width);
}

void survey_add(struct survey *survey, uint8_t *bytes, size_t size)
{
    if (survey->element.is_padded)
        clear_padding(survey->element.size, bytes, size);
    XXH3_64bits_update(&survey->hashing, bytes, size);
    size_t index = (size_t)(survey->position / survey->cell_size);
    for (size_t done = 0; done < size; done += survey->cell_size, index++) {
        size_t length = size - done < survey->cell_size ? size - done : survey->cell_size;
        if (survey->is_after)
            compare_cell(survey, index, bytes + done, length);
        else
            remember_cell(survey, index, bytes + done, length);
    }
    survey->position += size;
    if (survey->position < survey->size)
        return;
    *(survey->is_after ? &survey->hash : &survey->hash_before) =
        XXH3_64bits_digest(&survey->hashing);
    XXH3_64bits_reset(&survey->hashing);
    survey->position = 0;
    survey->is_after = true;
}
