/* The compact forms in which calls reach the page; web/run.js unpacks them. */
#ifndef DECODER_PAGE_PACKING_H
#define DECODER_PAGE_PACKING_H

#include "decoder/output/json.h"
#include "decoder/read/word_map.h"

/* Byte strings, each stored once and numbered from 0. */
struct dictionary {
    struct word_map numbers; /* by hash, plus 1 */
    struct writer *entries;
};

struct dictionary dictionary_open(void);
void dictionary_close(struct dictionary *dictionary);
/* Takes what was written to the memory writer `entry`, and leaves that empty. */
uint32_t dictionary_add(struct dictionary *dictionary, struct writer *entry);

void write_varint(struct writer *out, uint64_t number);
/* A number near the previous one, which it then replaces. */
void write_delta(struct writer *out, uint64_t *previous, uint64_t number);

static inline size_t written_size(const struct writer *memory)
{
    return (size_t)(memory->next - memory->buffer);
}

/* What a memory writer holds, in base64. */
void json_packed(struct json *json, const char *key, const struct writer *memory);

#endif
