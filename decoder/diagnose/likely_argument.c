#include "decoder/diagnose/likely_argument.h"

#include <stdlib.h>

#include "decoder/api/names.h"
#include "decoder/model/source.h"
#include "decoder/support/nearest.h"

/* Each gives a clause, or NULL. */
typedef const char *check(struct diagnosis *diagnosis, const struct call *call);

static const struct arg *arg_named(const struct call *call, const char *name)
{
    unsigned position = param_named(call->function, name);
    return position == API_NO_PARAM ? NULL : &call->args[position];
}

static bool sees_every_object(const struct state *state)
{
    return !trace_is_incomplete(state->trace) && !state->has_unseen_calls && !state->is_fork;
}

static const char *handle_fault(struct diagnosis *diagnosis, const struct api_param *param,
                                const struct arg *arg)
{
    const struct state *state = &diagnosis->state;
    bool is_root = param->group == KIND_platform || param->group == KIND_device;
    if (!arg->word)
        return is_root ? NULL : WORDS_FORMAT(diagnosis, "%s is NULL", param->name);
    if (arg->handle.kind != param->group)
        return WORDS_FORMAT(diagnosis, "%s is %s, which is no %s", param->name,
                            words_handle(diagnosis, arg->handle), handle_c_type(param->group));
    if (!is_root && sees_every_object(state) &&
        !objects_find(&state->objects, arg->word, arg->handle))
        return WORDS_FORMAT(diagnosis, "%s is 0x%" PRIx64 ", which no call created", param->name,
                            arg->word);
    return NULL;
}

const char *words_bad_pointer(struct diagnosis *diagnosis, const struct call *call)
{
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        const struct arg *arg = &call->args[i];
        const char *reason = param->form == FORM_VALUE && param->type == TYPE_HANDLE
                                 ? handle_fault(diagnosis, param, arg)
                                 : NULL;
        if (reason)
            return reason;
        if (arg->state == CONTENT_UNREADABLE)
            return WORDS_FORMAT(diagnosis, "%s is 0x%" PRIx64 ", which cannot be read", param->name,
                                arg->word);
        struct list_element element;
        for (size_t cursor = 0, n = 0;
             param->form == FORM_LIST && arg_next_element(arg, &cursor, &element); n++)
            if (element.state == CONTENT_NONE || element.state == CONTENT_UNREADABLE)
                return WORDS_FORMAT(diagnosis, "%s[%zu] %s", param->name, n,
                                    element.state == CONTENT_NONE ? "is NULL" : "cannot be read");
    }
    return NULL;
}

static const char *bad_handle(struct diagnosis *diagnosis, const struct call *call)
{
    const char *reason = words_bad_pointer(diagnosis, call);
    for (unsigned i = 0; !reason && i < call->function->param_count; i++)
        if (call->function->params[i].type == TYPE_HANDLE && !call->args[i].word &&
            call->function->params[i].form == FORM_VALUE)
            reason = WORDS_FORMAT(diagnosis, "%s is NULL", call->function->params[i].name);
    return reason;
}

static const char *mixed_contexts(struct diagnosis *diagnosis, const struct call *call)
{
    const struct objects *objects = &diagnosis->state.objects;
    const struct object *first = NULL, *first_context = NULL;
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct arg *arg = &call->args[i];
        const struct object *object = arg->handle_count
                                          ? object_inside(objects, call, arg, 0)
                                          : objects_find(objects, arg->word, arg->handle);
        const struct object *context = object_ancestor(object, KIND_context);
        if (context && first_context && context != first_context)
            return WORDS_FORMAT(
                diagnosis, "%s belongs to %s, but %s to %s", words_handle(diagnosis, first->handle),
                words_handle(diagnosis, first_context->handle),
                words_handle(diagnosis, object->handle), words_handle(diagnosis, context->handle));
        if (context) {
            first = object;
            first_context = context;
        }
    }
    return bad_handle(diagnosis, call);
}

static const char *bad_wait_list(struct diagnosis *diagnosis, const struct call *call)
{
    unsigned position = roles_of(diagnosis->state.roles, call)->wait_list;
    if (position == API_NO_PARAM)
        return NULL;
    const struct api_param *param = &call->function->params[position];
    uint64_t count = call->args[param->count].word;
    if (!count != !call->args[position].word)
        return WORDS_FORMAT(diagnosis, "%s is %sNULL, but its count is %" PRIu64, param->name,
                            count ? "" : "not ", count);
    for (size_t i = 0; i < call_element_count(call, position); i++)
        if (!call_element(call, position, i))
            return WORDS_FORMAT(diagnosis, "%s[%zu] is NULL", param->name, i);
    return words_bad_pointer(diagnosis, call);
}

static const char *past_the_end(struct diagnosis *diagnosis, const struct call *call,
                                const char *buffer_name, const char *offset_name)
{
    const struct arg *handle = arg_named(call, buffer_name);
    const struct arg *offset = arg_named(call, offset_name), *size = arg_named(call, "size");
    const struct object *buffer =
        handle ? object_passed(&diagnosis->state.objects, handle, KIND_mem) : NULL;
    if (!buffer || !buffer->mem.size || !offset || !size ||
        (offset->word <= buffer->mem.size && size->word <= buffer->mem.size - offset->word))
        return NULL;
    return WORDS_FORMAT(
        diagnosis, "%s %" PRIu64 " plus size %" PRIu64 " goes past the %" PRIu64 " bytes of %s",
        offset_name, offset->word, size->word, buffer->mem.size,
        words_handle(diagnosis, buffer->handle));
}

static const char *bad_query(struct diagnosis *diagnosis, const struct call *call,
                             unsigned position)
{
    const struct api_param *answer = &call->function->params[position];
    const char *query = words_argument(diagnosis, call, answer->selector);
    struct value_type type = query_type(call->function->params[answer->selector].group,
                                        call->args[answer->selector].word);
    if (!call->args[position].word || type.layout != LAYOUT_ARRAY)
        return WORDS_FORMAT(diagnosis, "the driver does not answer %s", query);
    return WORDS_FORMAT(diagnosis,
                        "%s needs more than the %" PRIu64 " bytes given, or is not supported",
                        query, call->args[answer->count].word);
}

static const char *bad_value(struct diagnosis *diagnosis, const struct call *call)
{
    static const char *const ranges[][2] = {
        {"buffer", "offset"}, {"src_buffer", "src_offset"}, {"dst_buffer", "dst_offset"}};
    unsigned query = roles_of(diagnosis->state.roles, call)->query;
    const char *reason = query == API_NO_PARAM ? words_bad_pointer(diagnosis, call)
                                               : bad_query(diagnosis, call, query);
    for (size_t i = 0; !reason && i < COUNT_OF(ranges); i++)
        reason = past_the_end(diagnosis, call, ranges[i][0], ranges[i][1]);
    for (unsigned i = 0; !reason && i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        bool is_counted = param->form == FORM_ARRAY && param->type == TYPE_HANDLE &&
                          call->args[param->count].word;
        bool is_needed = is_counted || param->form == FORM_IN || param->form == FORM_TRIPLE ||
                         param->form == FORM_LIST || strcmp(param->name, "ptr") == 0;
        if (!call->args[i].word && (is_needed || strcmp(param->name, "size") == 0))
            reason = WORDS_FORMAT(diagnosis, "%s is %s", param->name, is_needed ? "NULL" : "0");
    }
    return reason;
}

static const char *no_such_device(struct diagnosis *diagnosis, const struct call *call)
{
    unsigned type = param_named(call->function, "device_type");
    const struct described *platform = state_platform_of(&diagnosis->state, call);
    const char *name = platform ? platform->answers[ANSWER_NAME] : NULL;
    if (type == API_NO_PARAM)
        return NULL;
    return WORDS_FORMAT(diagnosis, "%s has no device of %s",
                        name ? WORDS_FORMAT(diagnosis, "\"%s\"", name) : "the platform",
                        words_argument(diagnosis, call, type));
}

static const char *bad_host_pointer(struct diagnosis *diagnosis, const struct call *call)
{
    const struct arg *pointer = arg_named(call, "host_ptr");
    unsigned flags = param_named(call->function, "flags");
    if (!pointer || flags == API_NO_PARAM)
        return NULL;
    return WORDS_FORMAT(diagnosis, "host_ptr is %s, but flags is %s",
                        pointer->word ? "given" : "NULL", words_argument(diagnosis, call, flags));
}

static const char *bad_buffer_size(struct diagnosis *diagnosis, const struct call *call)
{
    const struct arg *size = arg_named(call, "size");
    return size ? WORDS_FORMAT(diagnosis, "size is %" PRIu64, size->word) : NULL;
}

static const char *bad_kernel_name(struct diagnosis *diagnosis, const struct call *call)
{
    const struct arg *given = arg_named(call, "kernel_name");
    const char *wanted = given ? arg_text(given) : NULL;
    if (!wanted)
        return NULL;
    const char *source = words_keep(
        diagnosis, source_of(object_passed(&diagnosis->state.objects, call->args, KIND_program)));
    struct nearest nearest = nearest_start(wanted, strlen(wanted));
    struct source_span name;
    for (const char *cursor = source; source_next_kernel(source, &cursor, &name);)
        nearest_offer(&nearest, WORDS_FORMAT(diagnosis, "%.*s", name.length, name.start));
    if (nearest.best && strcmp(nearest.best, wanted) != 0)
        return WORDS_FORMAT(diagnosis, "the program has no kernel \"%s\", but has \"%s\"", wanted,
                            nearest.best);
    return WORDS_FORMAT(diagnosis, "the program has no kernel \"%s\"", wanted);
}

struct parameter {
    const char *kernel;
    int count;               /* -1 if unknown */
    const char *declaration; /* " (int n)", or empty */
};

static struct object *kernel_of(struct diagnosis *diagnosis, const struct call *call)
{
    const struct arg *arg = arg_named(call, "kernel");
    return arg ? object_passed(&diagnosis->state.objects, arg, KIND_kernel) : NULL;
}

static struct parameter parameter_of(struct diagnosis *diagnosis, struct object *kernel,
                                     uint64_t index)
{
    char *source = source_of(kernel), *declaration;
    struct parameter parameter = {
        .kernel = words_kernel(diagnosis, (struct object_link){kernel, kernel->handle}),
        .count = source_kernel_parameter(source, kernel->kernel->name, index, &declaration)};
    parameter.declaration = declaration ? WORDS_FORMAT(diagnosis, " (%s)", declaration) : "";
    free(declaration);
    free(source);
    return parameter;
}

const char *words_bufferless_argument(struct diagnosis *diagnosis, const struct pending *launch,
                                      bool counts_null, const struct kernel_arg **found)
{
    struct object *kernel = object_at(launch->kernel);
    for (size_t i = 0; kernel && i < kernel->kernel->args.count; i++) {
        const struct kernel_arg *arg = *found = &kernel->kernel->args.items[i];
        if (!arg->set.function || arg->set.function->id != FN_clSetKernelArg ||
            arg->set.index > launch->call.index || arg->object.handle.number ||
            !(arg->is_null ? counts_null : sees_every_object(&diagnosis->state)))
            continue;
        const char *declaration = parameter_of(diagnosis, kernel, i).declaration;
        if (strchr(declaration, '*') &&
            (strstr(declaration, "global ") || strstr(declaration, "constant ")))
            return WORDS_FORMAT(diagnosis, "argument %zu%s", i, declaration);
    }
    return NULL;
}

void suspect_narrow_sizes(struct finding *finding, const struct pending *launch)
{
    if (launch->work_items > UINT32_MAX)
        finding_fix(finding,
                    "The launch has %" PRIu64 " work-items. If that was not meant, check that "
                    "global_work_size is an array of size_t, not of 32-bit integers.",
                    launch->work_items);
}

static const char *bad_argument(struct diagnosis *diagnosis, const struct call *call)
{
    struct object *kernel = kernel_of(diagnosis, call);
    const struct arg *index = arg_named(call, "arg_index");
    if (!kernel || !index)
        return NULL;
    struct parameter parameter = parameter_of(diagnosis, kernel, index->word);
    if (call->status != STATUS_CL_INVALID_ARG_INDEX)
        return WORDS_FORMAT(diagnosis, "arg_value does not suit argument %" PRIu64 "%s of %s",
                            index->word, parameter.declaration, parameter.kernel);
    if (parameter.count < 0 || (uint64_t)parameter.count > index->word)
        return WORDS_FORMAT(diagnosis, "%s has no argument %" PRIu64, parameter.kernel,
                            index->word);
    return WORDS_FORMAT(diagnosis, "arg_index is %" PRIu64 ", but %s takes only %d", index->word,
                        parameter.kernel, parameter.count);
}

static const char *unset_argument(struct diagnosis *diagnosis, const struct call *call)
{
    struct object *kernel = kernel_of(diagnosis, call);
    if (!kernel || kernel->kernel->is_clone)
        return NULL;
    size_t index = 0;
    while (index < kernel->kernel->args.count && kernel->kernel->args.items[index].set.function)
        index++;
    struct parameter parameter = parameter_of(diagnosis, kernel, index);
    if (parameter.count >= 0 && (size_t)parameter.count <= index)
        return NULL;
    return WORDS_FORMAT(diagnosis, "argument %zu%s of %s was never set", index,
                        parameter.declaration, parameter.kernel);
}

static const char *bad_group_size(struct diagnosis *diagnosis, const struct call *call)
{
    unsigned local = param_named(call->function, "local_work_size");
    unsigned global = param_named(call->function, "global_work_size");
    uint64_t total = 1;
    for (size_t i = 0; i < call_element_count(call, local); i++) {
        uint64_t part = call_element(call, local, i), whole = call_element(call, global, i);
        if (!part || whole % part)
            return WORDS_FORMAT(diagnosis,
                                "local_work_size[%zu] is %" PRIu64
                                ", which does not divide global_work_size[%zu], %" PRIu64,
                                i, part, i, whole);
        total *= part;
    }
    if (!call_element_count(call, local))
        return "local_work_size is NULL, but the kernel may require a size";
    return WORDS_FORMAT(diagnosis,
                        "local_work_size asks for %" PRIu64
                        " work-items a group, which the kernel or device does not allow",
                        total);
}

static const char *earlier_kernel(struct diagnosis *diagnosis, const struct call *call)
{
    const struct pending *command;
    for (struct pending_cursor cursor = {0};
         (command = queues_next_pending(&diagnosis->state.queues, &cursor));)
        if (command->is_launch && command->call.index < call->index)
            return WORDS_FORMAT(diagnosis, "%s, launched by %s, was pending",
                                words_kernel(diagnosis, command->kernel),
                                words_mark(diagnosis, command->call));
    return NULL;
}

struct likely_cause likely_cause_of(struct diagnosis *diagnosis, const struct call *call)
{
    static const struct {
        int32_t status;
        check *check;
        const char *fix;
    } advice[] = {
#define ADVICE(status, check, fix) {STATUS_##status, check, fix},
#include "decoder/diagnose/advice.def"
#undef ADVICE
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (advice[i].status == call->status)
            return (struct likely_cause){advice[i].check ? advice[i].check(diagnosis, call) : NULL,
                                         advice[i].fix};
    return (struct likely_cause){words_bad_pointer(diagnosis, call),
                                 "The function's page in the OpenCL specification lists the causes "
                                 "of this error."};
}
