#include "shim/record/contents.h"

#include <string.h>

#include "cltrace/api/list_properties.h"
#include "shim/record/blob.h"

enum { MAX_PROPERTY_ELEMENTS = 1 << 16, MAX_LIST_ELEMENTS = 1 << 20 };

static uint8_t *put_head(uint8_t *out, enum content_coding coding, unsigned position, uint64_t size)
{
    *out = (uint8_t)(coding << 4 | position);
    return varint_put(out + 1, size);
}

uint8_t *content_put_large(const struct call *call, uint8_t *out, unsigned position,
                           uintptr_t address, uint64_t size)
{
    struct stream *stream = call->stream;
    if (size > TRACE_MAX_CONTENT_SIZE)
        return put_head(out, CODING_OMITTED, position, size);
    if (!peek_is_readable(call->thread, address, (size_t)size))
        return put_head(out, CODING_UNREADABLE, position, size);
    if (stream_fits_inline(stream, out, size))
        return peek_copy(put_head(out, CODING_LITERAL, position, size), address, (size_t)size);
    uint64_t hash;
    if (!blob_store(stream, (const void *)address, (size_t)size, &hash))
        return put_head(out, CODING_OMITTED, position, size);
    out = put_head(out, CODING_BLOB, position, size);
    memcpy(out, &hash, sizeof hash);
    return out + sizeof hash;
}

static bool measure_properties(struct thread *thread, uintptr_t address, size_t width, size_t *size)
{
    enum { KEY, VALUE, LIST } expected = KEY;
    uint64_t element, terminator = 0;
    for (*size = 0; *size < MAX_PROPERTY_ELEMENTS * width;) {
        if (!peek_number(thread, address + *size, width, &element))
            return false;
        *size += width;
        if (expected == KEY && element == 0)
            return true;
        if (expected == KEY)
            expected = api_list_terminator(element, width, &terminator) ? LIST : VALUE;
        else if (expected == VALUE || element == terminator)
            expected = KEY;
    }
    return false;
}

struct list {
    struct thread *thread;
    const uintptr_t *pointers;
    const size_t *lengths; /* or NULL */
    size_t count;
    bool is_text;
};

/* The element's length, or the mark that stands in its place. */
static uint32_t measure_element(const struct list *list, size_t i)
{
    uintptr_t address = list->pointers[i];
    size_t length = list->lengths ? list->lengths[i] : 0;
    if (!address)
        return ELEMENT_NULL;
    if (length == 0 && list->is_text && !peek_string_length(list->thread, address, &length))
        return ELEMENT_UNREADABLE;
    if (length > TRACE_MAX_CONTENT_SIZE || !peek_is_readable(list->thread, address, length))
        return ELEMENT_UNREADABLE;
    return (uint32_t)length;
}

static size_t element_bytes(uint32_t length)
{
    return length >= ELEMENT_UNREADABLE ? 0 : length;
}

static size_t flatten(const struct list *list, uint8_t *flat, size_t room)
{
    size_t used = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint32_t length = measure_element(list, i);
        size_t size = sizeof length + element_bytes(length);
        if (size > room - used)
            return flat ? used : SIZE_MAX; /* another thread can lengthen a string meanwhile */
        if (flat) {
            memcpy(flat + used, &length, sizeof length);
            peek_copy(flat + used + sizeof length, list->pointers[i], element_bytes(length));
        }
        used += size;
    }
    return used;
}

static uint8_t *put_list(const struct call *call, uint8_t *out, unsigned position)
{
    const struct api_param *param = &call->function->params[position];
    uint64_t count = call->words[param->count];
    uintptr_t pointers = (uintptr_t)call->words[position];
    uintptr_t lengths = param->actual == API_NO_PARAM ? 0 : (uintptr_t)call->words[param->actual];
    if (count > MAX_LIST_ELEMENTS)
        return put_head(out, CODING_OMITTED, position, 0);
    size_t table_size = (size_t)count * sizeof(uintptr_t);
    if (!peek_is_readable(call->thread, pointers, table_size) ||
        (lengths && !peek_is_readable(call->thread, lengths, table_size)))
        return put_head(out, CODING_UNREADABLE, position, 0);

    struct list list = {call->thread, (const uintptr_t *)pointers, (const size_t *)lengths,
                        (size_t)count, param->type == TYPE_CHAR};
    size_t room = flatten(&list, NULL, TRACE_MAX_CONTENT_SIZE);
    uint8_t *flat = room == SIZE_MAX ? NULL : os_allocate(room + 1);
    if (!flat)
        return put_head(out, CODING_OMITTED, position, 0);
    out = content_put(call, out, position, (uintptr_t)flat, flatten(&list, flat, room));
    os_free(flat, room + 1);
    return out;
}

uint8_t *content_put_walked(const struct call *call, uint8_t *out, unsigned position)
{
    const struct api_param *param = &call->function->params[position];
    if (param->form == FORM_LIST)
        return put_list(call, out, position);
    uintptr_t address = (uintptr_t)call->words[position];
    size_t width = api_element_size(param->type, param->group, sizeof(void *)), size;
    bool readable = param->form == FORM_STRING
                        ? peek_string_length(call->thread, address, &size)
                        : measure_properties(call->thread, address, width, &size);
    return readable ? content_put(call, out, position, address, size)
                    : put_head(out, CODING_UNREADABLE, position, 0);
}
