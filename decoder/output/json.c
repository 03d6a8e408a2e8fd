#include "decoder/output/json.h"

#include <stdlib.h>
#include <yajl/yajl_gen.h>

#include "decoder/output/unicode.h"
#include "decoder/support/memory.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

struct json {
    yajl_gen generator;
    struct writer *scratch;
    unsigned depth;
};

/* yajl escapes only ASCII, and splits its output only there, so characters arrive whole. */
static void write_output(void *state, const char *text, size_t size)
{
    struct writer *out = state;
    const uint8_t *bytes = (const uint8_t *)text;
    size_t at = 0;
    while (at < size && bytes[at] < 0x7f)
        at++;
    write_bytes(out, bytes, at);
    for (size_t length; at < size; at += length) {
        uint32_t character = utf8_decode(bytes + at, size - at, &length);
        if (is_safe_to_show(character))
            write_bytes(out, bytes + at, length);
        else
            write_format(out, "\\u%04x", character == NOT_UTF8 ? REPLACEMENT_CHARACTER : character);
    }
}

struct json *json_open(struct writer *out)
{
    struct json *json = allocate(1, sizeof *json);
    json->generator = yajl_gen_alloc(NULL);
    yajl_gen_config(json->generator, yajl_gen_print_callback, write_output, out);
    json->scratch = writer_open_memory();
    return json;
}

void json_close(struct json *json)
{
    yajl_gen_free(json->generator);
    writer_close(json->scratch);
    free(json);
}

static yajl_gen after_key(struct json *json, const char *key)
{
    if (key)
        yajl_gen_string(json->generator, (const unsigned char *)key, strlen(key));
    return json->generator;
}

void json_begin_object(struct json *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
    json->depth++;
}

void json_end_object(struct json *json)
{
    yajl_gen_map_close(json->generator);
    if (--json->depth == 0)
        yajl_gen_reset(json->generator, "\n");
}

void json_begin_array(struct json *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
    json->depth++;
}

void json_end_array(struct json *json)
{
    yajl_gen_array_close(json->generator);
    json->depth--;
}

void json_null(struct json *json, const char *key)
{
    yajl_gen_null(after_key(json, key));
}

void json_bool(struct json *json, const char *key, bool value)
{
    yajl_gen_bool(after_key(json, key), value);
}

struct writer *json_begin_string(struct json *json, const char *key)
{
    after_key(json, key);
    json->scratch->next = json->scratch->buffer;
    return json->scratch;
}

static size_t scratch_size(const struct json *json)
{
    return (size_t)(json->scratch->next - json->scratch->buffer);
}

void json_end_string(struct json *json)
{
    json_string(json, NULL, json->scratch->buffer, scratch_size(json));
}

/* Numbers go in as digits because yajl's own integers stop at 63 bits. */
void json_unsigned(struct json *json, const char *key, uint64_t number)
{
    write_unsigned(json_begin_string(json, key), number);
    yajl_gen_number(json->generator, json->scratch->buffer, scratch_size(json));
}

void json_signed(struct json *json, const char *key, int64_t number)
{
    write_signed(json_begin_string(json, key), number);
    yajl_gen_number(json->generator, json->scratch->buffer, scratch_size(json));
}

void json_thousandths(struct json *json, const char *key, uint64_t number)
{
    struct writer *digits = json_begin_string(json, key);
    write_unsigned(digits, number / 1000);
    write_char(digits, '.');
    for (unsigned place = 100; place; place /= 10)
        write_unsigned(digits, number / place % 10);
    yajl_gen_number(json->generator, json->scratch->buffer, scratch_size(json));
}

void json_hex(struct json *json, const char *key, uint64_t number, unsigned digits)
{
    write_hex(json_begin_string(json, key), number, digits);
    json_end_string(json);
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (text)
        json_string(json, key, text, strlen(text));
    else
        json_null(json, key);
}

void json_string(struct json *json, const char *key, const void *bytes, size_t size)
{
    yajl_gen_string(after_key(json, key), bytes, size);
}
