#include "decoder/model/objects.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/api/transfers.h"
#include "decoder/model/constants.h"
#include "decoder/model/kernels.h"
#include "decoder/read/cursor.h"

void objects_init(struct objects *objects)
{
    *objects = (struct objects){0};
    word_map_init(&objects->by_address);
}

struct object *object_inside(const struct objects *objects, const struct call *call,
                             const struct arg *arg, size_t which)
{
    const struct handle_at *found = &arg->handles[which];
    return objects_find(objects, load_word(arg->bytes + found->offset, call->pointer_size),
                        found->handle);
}

const struct object *object_ancestor(const struct object *object, enum handle_kind kind)
{
    while (object && object->handle.kind != kind)
        object = object_at(object->parent);
    return object;
}

struct handle objects_root(const struct objects *objects, const struct call *call,
                           const struct roles *roles)
{
    /* clCreateContextFromType names its platform only among its properties. */
    unsigned positions = call->function->id == FN_clCreateContextFromType ? 1 : roles->handles_in;
    while (positions) {
        const struct arg *arg = &call->args[take_position(&positions)];
        struct handle handle = arg->handle_count ? arg->handles[0].handle : arg->handle;
        const struct object *object = arg->handle_count ? object_inside(objects, call, arg, 0)
                                                        : objects_find(objects, arg->word, handle);
        if (object && object->root.number)
            return object->root;
        if (handle.number && (handle.kind == KIND_platform || handle.kind == KIND_device))
            return handle;
    }
    return (struct handle){0};
}

static void drop_source(struct object *object)
{
    if (object->handle.kind == KIND_program && object->program.source) {
        call_release(object->program.source);
        object->program.source = NULL;
    }
}

/* An object that nothing holds lets go of its parent. */
static void settle(struct object *object)
{
    while (object && !object->references && !object->children) {
        drop_source(object);
        struct object *parent = object->holds_parent ? object_at(object->parent) : NULL;
        object->holds_parent = false;
        if (parent)
            parent->children--;
        object = parent;
    }
}

static void forget(struct object *object)
{
    object->references = object->children = 0;
    settle(object);
    if (object->handle.kind == KIND_kernel)
        kernel_state_free(object->kernel);
    object->handle = (struct handle){0};
}

void objects_forget(struct objects *objects)
{
    for (size_t i = 0; i < objects->all.count; i++)
        forget(objects->all.items[i]);
}

void objects_free(struct objects *objects)
{
    objects_forget(objects);
    for (size_t i = 0; i < objects->all.count; i++)
        free(objects->all.items[i]);
    free(objects->all.items);
    word_map_free(&objects->by_address);
}

static struct object *place_for(struct objects *objects, uint64_t address)
{
    struct object *object = (struct object *)(uintptr_t)word_map_get(&objects->by_address, address);
    if (object) {
        forget(object);
        return object;
    }
    object = allocate(1, sizeof *object);
    word_map_set(&objects->by_address, address, (uintptr_t)object);
    return *VECTOR_PUSH(objects->all) = object;
}

static void describe_buffer(struct object *buffer, const struct call *call)
{
    unsigned id = call->function->id;
    if (id == FN_clCreateSubBuffer) {
        const struct arg *region = &call->args[ARG_clCreateSubBuffer_buffer_create_info];
        if (region->state == CONTENT_PRESENT && region->size == 2U * call->pointer_size)
            buffer->mem.size = load_word(region->bytes + call->pointer_size, call->pointer_size);
    } else if (id == FN_clCreateBuffer || id == FN_clCreateBufferWithProperties) {
        buffer->mem.size = call->args[param_named(call->function, "size")].word;
        if (call->args[param_named(call->function, "flags")].word & MEM_FLAG_USE_HOST_PTR)
            buffer->mem.host = call->args[param_named(call->function, "host_ptr")].word;
    }
}

static void create(struct objects *objects, struct call *call, const struct roles *roles,
                   uint64_t address, struct handle handle)
{
    struct object *object = place_for(objects, address);
    const struct arg *first = &call->args[0];
    struct object *parent =
        roles->handles_in & 1 ? objects_find(objects, first->word, first->handle) : NULL;
    struct handle root = parent ? parent->root : objects_root(objects, call, roles);
    if (call->function->id == FN_clCloneKernel && parent)
        parent = object_at(parent->parent);
    *object =
        (struct object){.handle = handle, .root = root, .created = mark_of(call), .references = 1};
    if (parent) {
        object->parent = (struct object_link){parent, parent->handle};
        object->holds_parent = true;
        parent->children++;
    }
    if (handle.kind == KIND_mem)
        describe_buffer(object, call);
    else if (handle.kind == KIND_kernel)
        object->kernel = kernel_state_new(objects, call);
    else if (call->function->id == FN_clCreateProgramWithSource)
        object->program.source = call_retain(call);
}

static void lend(struct object *object)
{
    if (object && !object->references)
        object->is_lent = true;
}

static struct object *counted_object(const struct objects *objects, const struct call *call)
{
    return object_passed(objects, &call->args[0], call->function->params[0].group);
}

/* Counts change on entry, since another thread may get the address before a release returns. */
void objects_enter(struct objects *objects, const struct call *call, const struct roles *roles)
{
    if (call->function->id == FN_event_notify || call->function->id == FN_program_notify)
        lend(counted_object(objects, call));
    if (!(call->function->traits & (RETAINS | RELEASES)) || !(roles->handles_in & 1))
        return;
    struct object *object = counted_object(objects, call);
    if (!object)
        return;
    if (call->function->traits & RELEASES) {
        if (!object->references)
            return;
        object->references--;
        object->released = mark_of(call);
        object->is_lent = false;
    } else if (object->references || object->is_lent || object->children) {
        object->references++;
        object->retains++;
        object->retained = mark_of(call);
    }
}

static void end_count_change(struct object *object, const struct call *call)
{
    if (call_failed(call) && object->released.index == call->index) {
        object->references++;
    } else if (call_failed(call) && object->retained.index == call->index && object->references) {
        object->references--;
        object->retains--;
    }
    settle(object);
}

void objects_end(struct objects *objects, struct call *call, const struct roles *roles)
{
    if (call->outcome != CALL_RETURNED || call_is_callback(call))
        return;
    if (call->function->traits & (RETAINS | RELEASES) && roles->handles_in & 1) {
        struct object *object = counted_object(objects, call);
        if (object)
            end_count_change(object, call);
        return;
    }
    if (call->function->result.type == TYPE_CREATED && call->result.handle.number)
        create(objects, call, roles, call->result.word, call->result.handle);
    for (unsigned positions = roles->created_out; positions;) {
        const struct arg *arg = &call->args[take_position(&positions)];
        for (size_t i = 0; i < arg->handle_count; i++)
            create(objects, call, roles,
                   load_word(arg->bytes + arg->handles[i].offset, call->pointer_size),
                   arg->handles[i].handle);
    }
    if (roles->query != API_NO_PARAM)
        for (size_t i = 0; i < call->args[roles->query].handle_count; i++)
            lend(object_inside(objects, call, &call->args[roles->query], i));
    if (roles->kernel != API_NO_PARAM && !call_failed(call))
        kernels_observe(objects, call, roles);
    if (call->function->traits & BUILDS) {
        struct object *program = object_passed(objects, &call->args[0], KIND_program);
        if (program)
            program->program.failed_build = call_failed(call) ? call->index : 0;
    }
}
