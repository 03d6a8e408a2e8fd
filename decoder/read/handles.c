#include "decoder/read/handles.h"

#include <stdlib.h>

#include "decoder/api/names.h"
#include "decoder/read/cursor.h"
#include "decoder/read/read_limits.h"
#include "decoder/read/schema.h"

struct search {
    struct handle_names *names;
    const struct arg *arg;
    size_t pointer_size;
    enum handle_source source;
};

void handles_init(struct handle_names *names)
{
    word_map_init(&names->by_address);
    names->version = 1;
}

void handles_free(struct handle_names *names)
{
    word_map_free(&names->by_address);
    free(names->found.items);
}

struct handle handles_add(struct handle_names *names, uint64_t address, unsigned kind)
{
    names->counts[kind] += names->counts[kind] < UINT32_MAX;
    names->version++;
    struct handle handle = {kind, names->counts[kind]};
    word_map_set(&names->by_address, address, (uint64_t)handle.number << 32 | kind);
    return handle;
}

static void add_found(const struct search *search, size_t offset, struct handle handle)
{
    if (handle.number)
        *VECTOR_PUSH(search->names->found) = (struct handle_at){(uint32_t)offset, handle};
}

static void search_handles(const struct search *search, struct value_type type, size_t offset,
                           size_t count, size_t stride)
{
    if (!type_is_handle(type.type))
        return;
    enum handle_source source = type.type == TYPE_CREATED ? HANDLE_JUST_CREATED : search->source;
    for (; count > 0 && offset + stride <= search->arg->size; count--, offset += stride) {
        if (search->names->found.count == READ_MAX_HANDLES_IN_ARG)
            return;
        uint64_t address = load_word(search->arg->bytes + offset, search->pointer_size);
        add_found(search, offset, handles_name(search->names, address, type.group, source));
    }
}

static void search_structs(const struct search *search, enum api_struct which)
{
    size_t size = api_element_size(TYPE_STRUCT, which, search->pointer_size);
    for (size_t offset = 0; offset + size <= search->arg->size; offset += size) {
        struct struct_member member;
        for (unsigned i = 0; struct_member(which, i, search->pointer_size, &member); i++)
            search_handles(search, member.type, offset + member.offset, member.count,
                           search->pointer_size);
    }
}

static void search_properties(const struct search *search, struct value_type list)
{
    size_t stride = api_element_size(list.type, list.group, search->pointer_size);
    size_t cursor = 0;
    struct property property;
    while (next_property(list.group, search->arg->bytes, (size_t)search->arg->size, stride, &cursor,
                         &property))
        search_handles(search, property.type, property.offset, property.count, stride);
}

/* The bytes may be any number, so they count only if they match an object that kernels take. */
static void search_kernel_arg(const struct search *search)
{
    if (search->arg->size != search->pointer_size)
        return;
    struct handle known =
        handles_find(search->names, load_word(search->arg->bytes, search->pointer_size));
    if (known.kind == KIND_mem || known.kind == KIND_sampler || known.kind == KIND_queue)
        add_found(search, 0, known);
}

static struct value_type type_of_contents(const struct call *call, const struct api_param *param)
{
    switch (param->form) {
    case FORM_QUERY:
        return query_type(call->function->params[param->selector].group,
                          call->args[param->selector].word);
    case FORM_KERNEL_ARG:
        return (struct value_type){LAYOUT_KERNEL_ARG, param->type, param->group};
    case FORM_PROPERTIES:
        return (struct value_type){LAYOUT_PROPERTIES, param->type, param->group};
    default:
        return (struct value_type){LAYOUT_ARRAY, param->type, param->group};
    }
}

void handles_find_in_arg(struct handle_names *names, struct pooled_call *owner, unsigned position)
{
    const struct call *call = &owner->call;
    const struct api_param *param = &call->function->params[position];
    struct arg *arg = &owner->call.args[position];
    bool from_driver = api_is_output(param) || call_is_callback(call);
    struct search search = {names, arg, call->pointer_size,
                            from_driver ? HANDLE_FROM_DRIVER : HANDLE_FROM_PROGRAM};
    struct value_type type = type_of_contents(call, param);

    names->found.count = 0;
    if (type.layout == LAYOUT_KERNEL_ARG)
        search_kernel_arg(&search);
    else if (type.layout == LAYOUT_PROPERTIES)
        search_properties(&search, type);
    else if (type.type == TYPE_STRUCT)
        search_structs(&search, type.group);
    else
        search_handles(&search, type, 0, SIZE_MAX, search.pointer_size);
    if (names->found.count == 0)
        return;

    struct handle_at *handles = storage_take(&owner->storage, names->found.count * sizeof *handles);
    for (size_t i = 0; i < names->found.count; i++)
        handles[i] = names->found.items[i];
    arg->handles = handles;
    arg->handle_count = (uint32_t)names->found.count;
}
