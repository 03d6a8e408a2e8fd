/* The records of `print --json`, which other reports embed. */
#ifndef DECODER_OUTPUT_EVENT_JSON_H
#define DECODER_OUTPUT_EVENT_JSON_H

#include "decoder/output/location.h"

void json_call(struct json *json, const char *key, const struct call *call, struct symbols *symbols,
               enum trace_arch arch);
/* An EVENT_NOTE. A new kind of note needs no code here: its layout is enough. */
void json_note(struct json *json, const char *key, const struct event *event,
               struct symbols *symbols, enum trace_arch arch);
void json_gap(struct json *json, const char *key, struct gap gap);
/* A `texts` field as an array. */
void json_texts(struct json *json, const char *key, const struct field *texts);

#endif
