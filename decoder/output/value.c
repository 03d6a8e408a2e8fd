#include "decoder/output/value.h"

#include <string.h>

#include "decoder/api/names.h"

struct walk {
    value_visitor *visit;
    void *state;
    const struct arg *arg;
    size_t pointer_size;
    const char *name; /* of the next value */
};

static void emit(struct walk *walk, struct value *value)
{
    value->name = walk->name;
    walk->name = NULL;
    walk->visit(walk->state, value);
}

static void emit_number(struct walk *walk, enum value_kind kind, unsigned group, uint64_t number)
{
    emit(walk, &(struct value){.kind = kind, .group = group, .number = number});
}

static void emit_bytes(struct walk *walk, enum value_kind kind, const uint8_t *bytes, size_t size)
{
    emit(walk, &(struct value){.kind = kind, .bytes = bytes, .size = size});
}

static void emit_end(struct walk *walk, enum value_kind opened)
{
    emit_number(walk, VALUE_END, 0, opened);
}

static inline enum value_kind scalar_kind(struct value_type type)
{
    static const enum value_kind kinds[TYPE_STRUCT + 1] = {
        [TYPE_NOTHING] = VALUE_NULL,    [TYPE_I32] = VALUE_SIGNED,
        [TYPE_BOOLEAN] = VALUE_BOOLEAN, [TYPE_STATUS] = VALUE_STATUS,
        [TYPE_FLAGS] = VALUE_FLAGS,     [TYPE_CONSTANT] = VALUE_CONSTANT,
        [TYPE_ADDRESS] = VALUE_ADDRESS, [TYPE_HANDLE] = VALUE_HANDLE,
        [TYPE_CREATED] = VALUE_HANDLE,
    };
    if (type.layout == LAYOUT_VERSION)
        return VALUE_VERSION;
    if (type.layout == LAYOUT_FLOAT)
        return VALUE_FLOAT;
    if ((type.type == TYPE_SIZE || type.type == TYPE_U64) && type.group != GROUP_none)
        return VALUE_CONSTANT;
    return kinds[type.type];
}

static inline void emit_scalar(struct walk *walk, struct value_type type, uint64_t word,
                               struct handle handle)
{
    enum value_kind kind = scalar_kind(type);
    if (kind == VALUE_SIGNED || kind == VALUE_STATUS)
        word = (uint64_t)(int64_t)(int32_t)word;
    if (kind == VALUE_HANDLE && !handle.number)
        kind = VALUE_ADDRESS;
    if (kind == VALUE_ADDRESS && !word)
        kind = VALUE_NULL;
    emit(walk,
         &(struct value){.kind = kind, .group = type.group, .number = word, .handle = handle});
}

static void walk_word(struct walk *walk, struct value_type type, size_t offset, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, walk->arg->bytes + offset, size < sizeof word ? size : sizeof word);
    struct handle handle = {0};
    if (walk->arg->handle_count)
        handle = arg_handle_at(walk->arg, offset);
    emit_scalar(walk, type, word, handle);
}

static size_t element_size(const struct walk *walk, struct value_type type)
{
    return api_element_size(type.type, type.group, walk->pointer_size);
}

static void walk_typed(struct walk *walk, struct value_type type, size_t offset, size_t size);

// NOLINTNEXTLINE(misc-no-recursion): only as deep as the table nests structs
static void walk_element(struct walk *walk, struct value_type type, size_t offset, size_t size)
{
    if (type.type != TYPE_STRUCT) {
        walk_word(walk, type, offset, size);
        return;
    }
    emit_number(walk, VALUE_STRUCT, type.group, 0);
    struct struct_member member;
    for (unsigned i = 0; struct_member(type.group, i, walk->pointer_size, &member); i++) {
        walk->name = member.name;
        if (member.count > 1)
            member.type.layout = LAYOUT_ARRAY;
        walk_typed(walk, member.type, offset + member.offset,
                   member.count * element_size(walk, member.type));
    }
    emit_end(walk, VALUE_STRUCT);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void walk_list(struct walk *walk, struct value_type type, size_t offset, size_t count,
                      size_t stride)
{
    emit_number(walk, VALUE_LIST, 0, 0);
    for (size_t i = 0; i < count; i++)
        walk_element(walk, type, offset + i * stride, stride);
    emit_end(walk, VALUE_LIST);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void walk_properties(struct walk *walk, unsigned group, size_t size, size_t stride)
{
    emit_number(walk, VALUE_PROPERTIES, group, 0);
    struct property property;
    for (size_t cursor = 0;
         next_property(group, walk->arg->bytes, size, stride, &cursor, &property);) {
        emit_number(walk, VALUE_KEY, group, property.key);
        if (property.type.layout == LAYOUT_UNKNOWN)
            property.type = (struct value_type){LAYOUT_ONE, TYPE_U64, GROUP_none};
        if (property.type.layout == LAYOUT_ARRAY)
            walk_list(walk, property.type, property.offset, property.count, stride);
        else if (property.count)
            walk_word(walk, property.type, property.offset, stride);
        else
            emit_number(walk, VALUE_NULL, 0, 0);
    }
    emit_end(walk, VALUE_PROPERTIES);
}

static void walk_kernel_arg(struct walk *walk)
{
    const struct arg *arg = walk->arg;
    if (arg->handle_count && arg->size == walk->pointer_size)
        walk_word(walk, (struct value_type){LAYOUT_ONE, TYPE_HANDLE, 0}, 0, walk->pointer_size);
    else
        emit_bytes(walk, VALUE_KERNEL_ARG, arg->bytes, (size_t)arg->size);
}

/* What has not the size of its type stays bytes, so that nothing is hidden or read past. */
// NOLINTNEXTLINE(misc-no-recursion)
static void walk_typed(struct walk *walk, struct value_type type, size_t offset, size_t size)
{
    const uint8_t *bytes = walk->arg->bytes + offset;
    size_t stride = element_size(walk, type);
    bool is_whole = stride && size % stride == 0 && type.type != TYPE_BYTE;
    if (type.type == TYPE_CHAR)
        emit_bytes(walk, VALUE_STRING, bytes, strnlen((const char *)bytes, size));
    else if (is_whole && type.layout == LAYOUT_ARRAY)
        walk_list(walk, type, offset, size / stride, stride);
    else if (is_whole && type.layout == LAYOUT_PROPERTIES)
        walk_properties(walk, type.group, size, stride);
    else if (is_whole && type.layout != LAYOUT_UNKNOWN && size == stride)
        walk_element(walk, type, offset, size);
    else
        emit_bytes(walk, VALUE_BYTES, bytes, size);
}

static void walk_pointer_list(struct walk *walk, enum value_kind kind)
{
    emit_number(walk, VALUE_LIST, 0, 0);
    struct list_element element;
    for (size_t cursor = 0; arg_next_element(walk->arg, &cursor, &element);) {
        if (element.state == CONTENT_PRESENT)
            emit_bytes(walk, kind, element.bytes, element.size);
        else
            emit_number(walk, element.state == CONTENT_NONE ? VALUE_NULL : VALUE_UNREADABLE, 0, 0);
    }
    emit_end(walk, VALUE_LIST);
}

static struct value_type content_type(const struct call *call, const struct api_param *param)
{
    struct value_type type = {LAYOUT_ARRAY, param->type, param->group};
    if (param->form == FORM_IN || param->form == FORM_OUT)
        type.layout = LAYOUT_ONE;
    else if (param->form == FORM_PROPERTIES)
        type.layout = LAYOUT_PROPERTIES;
    else if (param->form == FORM_QUERY && param->selector < call->function->param_count)
        type = query_type(call->function->params[param->selector].group,
                          call->args[param->selector].word);
    return type;
}

static enum value_kind absent_kind(const struct api_param *param, const struct arg *arg)
{
    if (!arg->word)
        return VALUE_NULL;
    if (arg->state == CONTENT_UNREADABLE)
        return VALUE_UNREADABLE;
    if (arg->state == CONTENT_OMITTED)
        return VALUE_OMITTED;
    return api_is_output(param) ? VALUE_UNWRITTEN : VALUE_ADDRESS;
}

void walk_argument(const struct call *call, unsigned position, value_visitor *visit, void *state)
{
    bool is_result = position == CALL_RESULT;
    const struct api_param *param =
        is_result ? &call->function->result : &call->function->params[position];
    const struct arg *arg = is_result ? &call->result : &call->args[position];
    struct walk walk = {visit, state, arg, call->pointer_size, NULL};
    if (param->form == FORM_VALUE)
        emit_scalar(&walk, (struct value_type){LAYOUT_ONE, param->type, param->group}, arg->word,
                    arg->handle);
    else if (!arg->word || arg->state != CONTENT_PRESENT)
        emit_number(&walk, absent_kind(param, arg), 0, arg->word);
    else if (param->form == FORM_KERNEL_ARG)
        walk_kernel_arg(&walk);
    else if (param->form == FORM_LIST)
        walk_pointer_list(&walk, param->type == TYPE_CHAR ? VALUE_STRING : VALUE_BYTES);
    else
        walk_typed(&walk, content_type(call, param), 0, (size_t)arg->size);
}
