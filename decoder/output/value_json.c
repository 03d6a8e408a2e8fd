#include "decoder/output/value_json.h"

#include "decoder/api/names.h"
#include "decoder/output/value_text.h"

void json_handle(struct json *json, const char *key, struct handle handle)
{
    if (!handle.number) {
        json_null(json, key);
        return;
    }
    write_handle(json_begin_string(json, key), handle);
    json_end_string(json);
}

void json_status(struct json *json, const char *key, int32_t status)
{
    const char *name = status_name(status);
    if (name)
        json_text(json, key, name);
    else
        json_signed(json, key, status);
}

static void json_as_text(struct json *json, const char *key, const struct value *value)
{
    write_value(json_begin_string(json, key), value, TEXT_WHOLE);
    json_end_string(json);
}

static void json_bytes(struct json *json, const char *key, const struct value *value)
{
    json_begin_object(json, key);
    write_hex_bytes(json_begin_string(json, "bytes"), value->bytes, value->size);
    json_end_string(json);
    json_end_object(json);
}

static void json_absent(struct json *json, const char *key, const struct value *value)
{
    json_begin_object(json, key);
    json_hex(json, value->kind == VALUE_OMITTED ? "omitted" : "unreadable", value->number, 0);
    json_end_object(json);
}

struct rendering {
    struct json *json;
    const char *key; /* of the next value */
};

static void render(void *state, const struct value *value)
{
    struct rendering *rendering = state;
    struct json *json = rendering->json;
    const char *key = value->name ? value->name : rendering->key;
    rendering->key = NULL;
    switch (value->kind) {
    case VALUE_UNSIGNED:
        json_unsigned(json, key, value->number);
        break;
    case VALUE_SIGNED:
        json_signed(json, key, (int64_t)value->number);
        break;
    case VALUE_BOOLEAN:
        if (value->number > 1)
            json_unsigned(json, key, value->number);
        else
            json_bool(json, key, value->number);
        break;
    case VALUE_STATUS:
        json_status(json, key, (int32_t)value->number);
        break;
    case VALUE_NULL:
        json_null(json, key);
        break;
    case VALUE_UNREADABLE:
    case VALUE_OMITTED:
        json_absent(json, key, value);
        break;
    case VALUE_STRING:
        json_string(json, key, value->bytes, value->size);
        break;
    case VALUE_BYTES:
    case VALUE_KERNEL_ARG:
        json_bytes(json, key, value);
        break;
    case VALUE_LIST:
        json_begin_array(json, key);
        break;
    case VALUE_STRUCT:
    case VALUE_PROPERTIES:
        json_begin_object(json, key);
        break;
    case VALUE_END:
        if (value->number == VALUE_LIST)
            json_end_array(json);
        else
            json_end_object(json);
        break;
    default:
        /* For a VALUE_KEY, yajl takes this string as the next member's name. */
        json_as_text(json, key, value);
    }
}

void json_argument(struct json *json, const char *key, const struct call *call, unsigned position)
{
    struct rendering rendering = {json, key};
    walk_argument(call, position, render, &rendering);
}
