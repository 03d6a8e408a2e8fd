#include "decoder/model/kernels.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/hash.h"
#include "decoder/model/constants.h"

enum { MOST_ARGUMENTS = 1024 };

static void name_kernel(struct kernel_state *kernel, const char *name)
{
    if (name && !kernel->name)
        kernel->name = duplicate(name, strlen(name));
}

struct kernel_state *kernel_state_new(const struct objects *objects, const struct call *creation)
{
    struct kernel_state *kernel = allocate(1, sizeof *kernel);
    if (creation->function->id == FN_clCreateKernel)
        name_kernel(kernel, arg_text(&creation->args[ARG_clCreateKernel_kernel_name]));
    if (creation->function->id == FN_clCloneKernel) {
        const struct object *original = object_passed(objects, &creation->args[0], KIND_kernel);
        name_kernel(kernel, original ? original->kernel->name : NULL);
        kernel->is_clone = true;
    }
    return kernel;
}

void kernel_state_free(struct kernel_state *kernel)
{
    free(kernel->name);
    free(kernel->args.items);
    free(kernel);
}

static bool sets_an_argument(const struct api_function *function)
{
    return function->id == FN_clSetKernelArg ||
           strncmp(function->name, "clSetKernelArg", strlen("clSetKernelArg")) == 0;
}

/* The value is the last parameter of each function that sets one. */
static void set_argument(const struct objects *objects, struct kernel_state *kernel,
                         const struct call *call)
{
    uint64_t index = call->args[ARG_clSetKernelArg_arg_index].word;
    if (index >= MOST_ARGUMENTS)
        return;
    while (kernel->args.count <= index)
        *VECTOR_PUSH(kernel->args) = (struct kernel_arg){0};
    struct kernel_arg *arg = &kernel->args.items[index];
    const struct arg *value = &call->args[call->function->param_count - 1];
    uint64_t digest = value->state == CONTENT_PRESENT
                          ? trace_hash(value->bytes, (size_t)value->size)
                          : call->args[ARG_clSetKernelArg_arg_size].word;
    if (arg->overwritten.thread == call->thread)
        arg->overwritten = (struct call_mark){0};
    if (arg->set.thread != call->thread && arg->set.index > kernel->last_launch &&
        arg->digest != digest)
        arg->overwritten = arg->set;
    arg->set = mark_of(call);
    static const uint8_t zeros[sizeof(uint64_t)];
    arg->digest = digest;
    arg->is_null =
        !value->word || (value->state == CONTENT_PRESENT && value->size <= sizeof zeros &&
                         memcmp(value->bytes, zeros, (size_t)value->size) == 0);
    arg->object = (struct object_link){0};
    if (value->handle_count)
        arg->object =
            (struct object_link){object_inside(objects, call, value, 0), value->handles[0].handle};
}

static void launch(struct kernel_state *kernel, const struct call *call)
{
    kernel->last_launch = call->index;
    for (size_t i = 0; i < kernel->args.count; i++)
        if (kernel->args.items[i].overwritten.thread == call->thread)
            kernel->args.items[i].overwritten = (struct call_mark){0};
}

void kernels_observe(const struct objects *objects, const struct call *call,
                     const struct roles *roles)
{
    struct object *object = object_passed(objects, &call->args[roles->kernel], KIND_kernel);
    if (!object)
        return;
    if (call->function->traits & ENQUEUES)
        launch(object->kernel, call);
    else if (sets_an_argument(call->function))
        set_argument(objects, object->kernel, call);
    else if (call->function->id == FN_clGetKernelInfo &&
             call->args[ARG_clGetKernelInfo_param_name].word == KERNEL_FUNCTION_NAME)
        name_kernel(object->kernel, arg_text(&call->args[ARG_clGetKernelInfo_param_value]));
}
