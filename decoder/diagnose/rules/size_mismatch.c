/* size-mismatch: a scalar answer or a kernel argument in a variable of the wrong width. */
#include <stdlib.h>

#include "decoder/api/names.h"
#include "decoder/diagnose/words.h"
#include "decoder/model/source.h"

enum { FIRST_EXTENSION_QUERY = 0x2000 };

/* Call sites that have asked for 8-byte answers rightly. One that also asks for a shorter one is a
 * helper for many queries, and such helpers clear their variable first. */
struct helpers {
    uint64_t sites[256]; /* by a hash of the site; the latest wins */
};

static uint64_t *helper_slot(struct helpers *helpers, uint64_t site)
{
    return &helpers->sites[(site ^ site >> 8) % COUNT_OF(helpers->sites)];
}

static const char *c_type_of(struct value_type type, size_t size)
{
    if (type.type == TYPE_HANDLE)
        return handle_c_type(type.group);
    if (type.type == TYPE_SIZE)
        return "size_t";
    if (type.type == TYPE_ADDRESS)
        return "pointer";
    if (type.type == TYPE_I32 || type.type == TYPE_STATUS)
        return "cl_int";
    return size == sizeof(uint64_t) ? "cl_ulong" : "cl_uint";
}

/* More room than any integer has shows a general-purpose buffer. */
static bool is_wider_integer(const struct call *call, const struct api_param *answer, size_t size)
{
    return call->args[answer->count].word == sizeof(uint64_t) && size == sizeof(uint32_t) &&
           call->outcome == CALL_RETURNED && !call_failed(call);
}

/* Such as three ints for CL_DEVICE_MAX_WORK_ITEM_SIZES. */
static void check_size_array(struct diagnosis *diagnosis, const struct call *call,
                             const struct api_param *answer)
{
    uint64_t room = call->args[answer->count].word, query = call->args[answer->selector].word;
    struct value_type type = query_type(call->function->params[answer->selector].group, query);
    if (type.layout != LAYOUT_ARRAY || type.type != TYPE_SIZE || room % call->pointer_size == 0)
        return;
    struct group *group =
        group_start_cause(diagnosis, FINDING_size_mismatch, call, call->site, query);
    if (!group)
        return;
    group->finding = REPORT(diagnosis, size_mismatch, SEVERITY_WARNING,
                            "%s failed to read %s, an array of size_t, into %" PRIu64 " bytes.",
                            words_call(diagnosis, call),
                            words_argument(diagnosis, call, answer->selector), room);
    show_call_evidence(diagnosis, group->finding, call);
    finding_fix(group->finding, "Use an array of size_t, and pass its size in bytes.");
}

static void check_query(struct diagnosis *diagnosis, struct helpers *helpers,
                        const struct call *call, unsigned position)
{
    const struct api_param *answer = &call->function->params[position];
    uint64_t room = call->args[answer->count].word, query = call->args[answer->selector].word;
    if (!call->args[position].word)
        return;
    if (call_failed(call) && call->status == STATUS_CL_INVALID_VALUE)
        check_size_array(diagnosis, call, answer);
    if (room > sizeof(uint64_t))
        return;
    /* The usual case needs no look-up: the driver filled a 4-byte variable. */
    if (room == sizeof(uint32_t) && call->args[position].size == room && !call_failed(call) &&
        call_element(call, answer->actual, 0) == room)
        return;
    struct value_type type = query_type(call->function->params[answer->selector].group, query);
    if (type.layout != LAYOUT_ONE && type.layout != LAYOUT_VERSION)
        return;
    size_t size = api_element_size(type.type, type.group, call->pointer_size);
    if (room == sizeof(uint64_t) && size == room)
        *helper_slot(helpers, call->site) = call->site;
    bool is_narrow = room < size && (!call_failed(call) || call->status == STATUS_CL_INVALID_VALUE);
    if (size > sizeof(uint64_t) || (!is_narrow && !is_wider_integer(call, answer, size)))
        return;
    /* The driver may well not know a vendor's query at all, and answers that in the same way. */
    if (call_failed(call) && query >= FIRST_EXTENSION_QUERY)
        return;
    bool is_helper = !is_narrow && *helper_slot(helpers, call->site) == call->site;
    struct group *group = (call_failed(call) ? group_start_cause : group_start)(
        diagnosis, FINDING_size_mismatch, call, call->site, is_helper ? 0 : query);
    if (!group)
        return;
    /* A program that asks for the real size may well heed it. */
    bool may_know = !is_narrow && answer->actual != API_NO_PARAM && call->args[answer->actual].word;
    enum severity severity = is_helper || may_know ? SEVERITY_NOTE : SEVERITY_WARNING;
    if (is_narrow && !call_failed(call))
        severity = SEVERITY_ERROR;
    struct finding *finding = group->finding = REPORT(
        diagnosis, size_mismatch, severity,
        "%s reads %s, which has %zu bytes, into %" PRIu64 ". %s", words_call(diagnosis, call),
        words_argument(diagnosis, call, answer->selector), size, room,
        is_narrow ? "The variable does not get the answer."
                  : "The rest of the variable keeps whatever it held.");
    show_call_evidence(diagnosis, finding, call);
    if (call_failed(call))
        finding_evidence(finding, "It failed with %s.", words_status(diagnosis, call->status));
    finding_fix(finding, "Use a %s, and pass its size.", c_type_of(type, size));
}

static void check_kernel_argument(struct diagnosis *diagnosis, const struct call *call)
{
    uint64_t index = call->args[ARG_clSetKernelArg_arg_index].word;
    uint64_t given = call->args[ARG_clSetKernelArg_arg_size].word;
    struct group *group =
        group_start_cause(diagnosis, FINDING_size_mismatch, call, call->site, index ^ given << 32);
    if (!group)
        return;
    struct object *kernel = object_passed(&diagnosis->state.objects, call->args, KIND_kernel);
    char *source = source_of(kernel), *declaration;
    source_kernel_parameter(source, kernel ? kernel->kernel->name : NULL, index, &declaration);
    size_t size = declaration ? source_parameter_size(declaration, call->pointer_size) : 0;
    struct finding *finding = group->finding =
        REPORT(diagnosis, size_mismatch, SEVERITY_WARNING,
               "%s failed with CL_INVALID_ARG_SIZE: argument %" PRIu64
               " of %s does not have %" PRIu64 " bytes.",
               words_call(diagnosis, call), index,
               words_kernel(diagnosis, (struct object_link){kernel, call->args[0].handle}), given);
    if (declaration)
        finding_extend(finding, " It is declared as \"%s\".", declaration);
    show_call_evidence(diagnosis, finding, call);
    if (size && size != given)
        finding_fix(finding, "Pass %s of %zu bytes.",
                    strchr(declaration, '*') ? "a cl_mem, with its size" : "a variable", size);
    else
        finding_fix(finding, "Pass a variable of the kernel's own type: cl_int for int, cl_float "
                             "for float, cl_mem for a buffer or image.");
    free(declaration);
    free(source);
}

static bool passes_a_size(const struct api_function *function, const struct roles *roles)
{
    return roles->query != API_NO_PARAM || function->id == FN_clSetKernelArg;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct state *state = &diagnosis->state;
    if (call_failed(call) && (is_explained(diagnosis, call) || state_is_injected(state, call)))
        return;
    if (call->function->id != FN_clSetKernelArg)
        check_query(diagnosis, memory, call, roles_of(state->roles, call)->query);
    else if (call_failed(call) && call->status == STATUS_CL_INVALID_ARG_SIZE)
        check_kernel_argument(diagnosis, call);
}

const struct rule size_mismatch_rule = {
    .memory_size = sizeof(struct helpers), .wants = passes_a_size, .call = on_call};
