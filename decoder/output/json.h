/* JSON on a writer. It is valid and safe for a terminal whatever bytes go in: what is not UTF-8
 * becomes U+FFFD. `key` names a member of an object, and is NULL elsewhere. Each outermost object
 * takes one line. */
#ifndef DECODER_OUTPUT_JSON_H
#define DECODER_OUTPUT_JSON_H

#include "decoder/output/writer.h"

struct json;

struct json *json_open(struct writer *out);
void json_close(struct json *json);

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_unsigned(struct json *json, const char *key, uint64_t number);
void json_signed(struct json *json, const char *key, int64_t number);
/* 1500 becomes 1.500. */
void json_thousandths(struct json *json, const char *key, uint64_t number);
/* A string such as "0x037f", with at least this many digits. */
void json_hex(struct json *json, const char *key, uint64_t number, unsigned digits);
/* NULL becomes null. */
void json_text(struct json *json, const char *key, const char *text);
void json_string(struct json *json, const char *key, const void *bytes, size_t size);

/* A string made of whatever is written to the returned writer until json_end_string. */
struct writer *json_begin_string(struct json *json, const char *key);
void json_end_string(struct json *json);

#endif
