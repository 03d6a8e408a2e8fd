#include "decoder/diff/lines.h"

#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/diff/align.h"
#include "decoder/diff/meaning.h"

struct pieces {
    VECTOR(struct line) lines;
    VECTOR(struct item) items;
};

static struct pieces split(const char *text, unsigned side, const char *separator)
{
    struct pieces pieces = {.lines = {allocate(1, sizeof(struct line)), 0, 1}};
    while (*text) {
        size_t size = strcspn(text, separator);
        uint32_t hash = trace_checksum(text, size);
        *VECTOR_PUSH(pieces.items) = (struct item){hash, hash};
        *VECTOR_PUSH(pieces.lines) =
            (struct line){side, (uint32_t)pieces.items.count, text, size, 0};
        text += size + (text[size] != '\0');
    }
    return pieces;
}

static void mark_columns(struct line *a, struct line *b)
{
    while (a->column < a->size && a->column < b->size && a->text[a->column] == b->text[a->column])
        a->column++;
    b->column = a->column;
}

static void add_lines(struct text_difference *result, struct pieces pieces[2])
{
    struct sequence a = {pieces[0].items.items, (uint32_t)pieces[0].items.count, false};
    struct sequence b = {pieces[1].items.items, (uint32_t)pieces[1].items.count, false};
    struct alignment alignment = align(a, b, ALIGN_FULL_EFFORT);
    *VECTOR_PUSH(alignment.pairings) = (struct pairing){a.count, b.count, 0};
    uint32_t in_a = 0, in_b = 0;
    for (size_t i = 0; i < alignment.pairings.count; i++) {
        struct pairing pairing = alignment.pairings.items[i];
        for (uint32_t j = 0; in_a + j < pairing.a && in_b + j < pairing.b; j++)
            mark_columns(&pieces[0].lines.items[in_a + j], &pieces[1].lines.items[in_b + j]);
        while (in_a < pairing.a)
            *VECTOR_PUSH(result->lines) = pieces[0].lines.items[in_a++];
        while (in_b < pairing.b)
            *VECTOR_PUSH(result->lines) = pieces[1].lines.items[in_b++];
        in_a += pairing.count;
        in_b += pairing.count;
    }
    free(alignment.pairings.items);
}

static void note_string(void *is_text, const struct value *value)
{
    *(bool *)is_text |= value->kind == VALUE_STRING;
}

bool compare_texts(struct call *const calls[2], unsigned position, struct text_difference *result)
{
    bool is_text[2] = {false, false}, is_long = false, has_lines = false;
    for (unsigned side = 0; side < 2; side++)
        walk_argument(calls[side], position, note_string, &is_text[side]);
    if (!is_text[0] || !is_text[1])
        return false;
    *result = (struct text_difference){0};
    for (unsigned side = 0; side < 2; side++) {
        size_t size;
        result->texts[side] = joined_text(calls[side], position, &size);
        is_long |= size > SHORT_TEXT;
        has_lines |= strchr(result->texts[side], '\n') != NULL;
    }
    has_lines |= calls[0]->function->params[position].form == FORM_LIST;
    result->by_words = !has_lines;
    if (has_lines || is_long) {
        const char *separator = has_lines ? "\n" : " ";
        struct pieces pieces[2] = {split(result->texts[0], 0, separator),
                                   split(result->texts[1], 1, separator)};
        add_lines(result, pieces);
        for (unsigned side = 0; side < 2; side++) {
            free(pieces[side].lines.items);
            free(pieces[side].items.items);
        }
    }
    if (!result->lines.count)
        text_difference_free(result);
    return result->lines.count > 0;
}

void text_difference_free(struct text_difference *difference)
{
    free(difference->texts[0]);
    free(difference->texts[1]);
    free(difference->lines.items);
}
