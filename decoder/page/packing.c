#include "decoder/page/packing.h"

#include "cltrace/format.h"
#include "cltrace/hash.h"

struct dictionary dictionary_open(void)
{
    struct dictionary dictionary = {.entries = writer_open_memory()};
    word_map_init(&dictionary.numbers);
    return dictionary;
}

void dictionary_close(struct dictionary *dictionary)
{
    word_map_free(&dictionary->numbers);
    writer_close(dictionary->entries);
}

uint32_t dictionary_add(struct dictionary *dictionary, struct writer *entry)
{
    uint64_t hash = trace_hash(entry->buffer, written_size(entry));
    uint64_t number = word_map_get(&dictionary->numbers, hash);
    if (!number) {
        number = dictionary->numbers.count + 1;
        word_map_set(&dictionary->numbers, hash, number);
        write_bytes(dictionary->entries, entry->buffer, written_size(entry));
    }
    entry->next = entry->buffer;
    return (uint32_t)(number - 1);
}

void write_varint(struct writer *out, uint64_t number)
{
    out->next = (char *)varint_put((uint8_t *)writer_reserve(out, VARINT_MAX_SIZE), number);
}

void write_delta(struct writer *out, uint64_t *previous, uint64_t number)
{
    write_varint(out, zigzag_encode(number - *previous));
    *previous = number;
}

void json_packed(struct json *json, const char *key, const struct writer *memory)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct writer *out = json_begin_string(json, key);
    uint32_t bits = 0;
    unsigned count = 0;
    for (const char *at = memory->buffer; at < memory->next; at++) {
        bits = bits << 8 | (uint8_t)*at;
        for (count += 8; count >= 6; count -= 6)
            write_char(out, digits[bits >> (count - 6) & 63]);
    }
    if (count)
        write_char(out, digits[bits << (6 - count) & 63]);
    json_end_string(json);
}
