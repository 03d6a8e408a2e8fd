/* Values as JSON, never cut. docs/commands.md gives the forms. */
#ifndef DECODER_OUTPUT_VALUE_JSON_H
#define DECODER_OUTPUT_VALUE_JSON_H

#include "decoder/output/json.h"
#include "decoder/output/value.h"

void json_handle(struct json *json, const char *key, struct handle handle);
/* Its name, or the number where it has none. */
void json_status(struct json *json, const char *key, int32_t status);
/* An argument's value, or with CALL_RESULT the return value. */
void json_argument(struct json *json, const char *key, const struct call *call, unsigned position);

#endif
