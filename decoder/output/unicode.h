/* Which bytes are characters, and which characters a terminal may be given. */
#ifndef DECODER_OUTPUT_UNICODE_H
#define DECODER_OUTPUT_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NOT_UTF8 UINT32_MAX

/* The first character of at least one byte. NOT_UTF8 has the length 1. */
uint32_t utf8_decode(const uint8_t *bytes, size_t size, size_t *length);
/* False for NOT_UTF8, controls, and what reorders text or breaks lines: all are below U+10000. */
bool is_safe_to_show(uint32_t character);

#endif
