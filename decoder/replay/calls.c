/* Turns one ended call into steps, and works out which earlier steps it needs. */
#include "decoder/api/names.h"
#include "decoder/model/constants.h"
#include "decoder/replay/builder.h"
#include "decoder/replay/fp_state.h"

enum { MOST_KERNEL_ARGUMENTS = 4096 };

static const char *obstacle_of_extension(const char *extension)
{
    static const char graphics[] = "sharing with OpenGL, EGL, Direct3D or VA-API is left out";
    static const char outside[] = "memory and semaphores from outside OpenCL are left out";
    static const struct {
        const char *part, *obstacle;
    } rows[] = {
        {"_gl", graphics},
        {"_egl", graphics},
        {"_d3d", graphics},
        {"_dx9", graphics},
        {"_va_api", graphics},
        {"_external_", outside},
        {"_import_", outside},
        {"_gralloc_", outside},
        {"_mutable_dispatch", "changes to recorded commands are left out"},
        {"_device_address", "device addresses of buffers are left out"},
    };
    for (size_t i = 0; extension && i < COUNT_OF(rows); i++) {
        if (strstr(extension, rows[i].part))
            return rows[i].obstacle;
    }
    return NULL;
}

static uint32_t callee_of(const struct builder *builder, const struct api_function *function)
{
    return api_is_exported(function) ? 0 : builder->functions[function_named(function->name)->id];
}

static const char *obstacle_of(const struct builder *builder, const struct open_call *open)
{
    const struct api_function *function = open->call->function;
    if (function->id == FN_UNKNOWN)
        return "functions that this release does not know are left out";
    if (open->is_injected)
        return "calls that --inject failed are left out";
    if (function->id == FN_clEnqueueNativeKernel)
        return "native kernels are left out";
    const char *obstacle = obstacle_of_extension(function->extension);
    if (!obstacle && !api_is_exported(function) && !callee_of(builder, function))
        return "extension functions whose lookup is not in the trace are left out";
    return obstacle;
}

static const struct api_function *function_looked_up(const struct call *call)
{
    if (call->function->id != FN_clGetExtensionFunctionAddress &&
        call->function->id != FN_clGetExtensionFunctionAddressForPlatform)
        return NULL;
    const char *name = arg_text(&call->args[call->function->param_count - 1]);
    return name && call->result.word ? function_named(name) : NULL;
}

static uint32_t result_variable(struct builder *builder, const struct call *call)
{
    const struct api_function *looked_up = function_looked_up(call);
    if (looked_up)
        return builder_add_variable(builder, VARIABLE_FUNCTION, looked_up->id);
    return call->function->result.type == TYPE_CREATED
               ? builder_variable_of(builder, call->result.handle)
               : 0;
}

static bool is_query(const struct api_function *function)
{
    return strncmp(function->name, "clGet", strlen("clGet")) == 0;
}

static uint32_t subject_of(const struct draft *draft)
{
    const struct api_function *function = draft->call->function;
    bool has_one = function->param_count && function->params[0].form == FORM_VALUE;
    return has_one ? builder_defined(draft->builder, draft->call->args[0].handle) : 0;
}

static bool counts_references(const struct api_function *function)
{
    return function->traits & (RETAINS | RELEASES);
}

static bool sets_an_argument(const struct api_function *function)
{
    return function->param_count > 1 && strcmp(function->params[1].name, "arg_index") == 0 &&
           !is_query(function);
}

/* A call needs its objects as they were: built, and with their arguments set. */
static void add_needs(const struct draft *draft)
{
    struct builder *builder = draft->builder;
    const struct api_function *function = draft->call->function;
    if (counts_references(function)) {
        builder_need(builder, known(builder, subject_of(draft))->last_count);
        return;
    }
    bool takes_arguments = !sets_an_argument(function) && !is_query(function);
    for (size_t i = builder->claimed_terms; i < builder->plan->terms.count; i++) {
        const struct term *term = &builder->plan->terms.items[i];
        if (term->kind != TERM_VARIABLE)
            continue;
        const struct known *used = known(builder, term->variable);
        builder_need(builder, used->last_change);
        if (takes_arguments && builder_is_of_kind(builder, term->variable, KIND_kernel)) {
            for (size_t argument = 0; argument < used->items.count; argument++)
                builder_need(builder, used->items.items[argument]);
        }
    }
}

static void remember_argument(struct known *kernel, uint64_t index, uint32_t step)
{
    if (index >= MOST_KERNEL_ARGUMENTS)
        return;
    while (kernel->items.count <= index)
        *VECTOR_PUSH(kernel->items) = 0;
    kernel->items.items[index] = step;
}

static void remember_effects(const struct draft *draft, uint32_t step)
{
    struct builder *builder = draft->builder;
    const struct api_function *function = draft->call->function;
    const struct api_function *looked_up = function_looked_up(draft->call);
    if (looked_up)
        builder->functions[looked_up->id] = draft->result;
    uint32_t subject = subject_of(draft);
    struct known *changed = known(builder, subject);
    if (!subject || is_query(function))
        return;
    if (counts_references(function)) {
        changed->references += draft->succeeded ? (function->traits & RETAINS ? 1 : -1) : 0;
        changed->last_count = step;
    } else if (sets_an_argument(function) && builder_is_of_kind(builder, subject, KIND_kernel)) {
        if (draft->succeeded)
            remember_argument(changed, draft->call->args[1].word, step);
    } else if (strncmp(function->name, "clCreate", strlen("clCreate")) != 0 &&
               (builder_is_of_kind(builder, subject, KIND_program) ||
                builder_is_of_kind(builder, subject, KIND_command_buffer))) {
        changed->last_change = step;
    }
}

/* Memory that nothing can have written holds anything, so reading it proves nothing. */
static void mark_written(const struct draft *draft, const struct plan_step *step)
{
    struct builder *builder = draft->builder;
    const struct api_function *function = draft->call->function;
    if (is_query(function) || counts_references(function) || draft->places[ROLE_MAP].base ||
        draft->places[ROLE_TARGET].base)
        return;
    for (uint32_t i = 0; i < step->term_count; i++) {
        const struct term *term = step_terms(builder->plan, step) + i;
        if (term->kind != TERM_VARIABLE ||
            builder_is_of_kind(builder, term->variable, KIND_context))
            continue;
        known(builder, term->variable)->is_written = true;
        known(builder, draft->result)->is_written = true;
    }
}

static uint32_t add_call_step(const struct draft *draft)
{
    const struct call *call = draft->call;
    bool returned = call->outcome == CALL_RETURNED;
    enum trace_arch arch = trace_header(draft->builder->plan->trace)->arch;
    bool depends_on_timing = call->status == STATUS_CL_PROFILING_INFO_NOT_AVAILABLE;
    /* Without it, what waits for the event would hang for a reason that the program never had. */
    bool opens_gate = call->function->id == FN_clSetUserEventStatus;
    return builder_add_step(
        draft->builder,
        (struct plan_step){.kind = STEP_CALL,
                           .function = call->function->id,
                           .has_status = returned && call->has_status && !depends_on_timing,
                           .expects_pointer = !call->has_status && draft->result,
                           .is_query = is_query(call->function),
                           .is_unreturned = !returned && !draft->is_split,
                           .is_attendant = draft->succeeded && opens_gate,
                           .changes_fp = returned && fp_state_to_set(arch, call->fp_after) !=
                                                         fp_state_to_set(arch, call->fp_before),
                           .status = call->status,
                           .result = draft->result,
                           .callee = callee_of(draft->builder, call->function),
                           .call = call->index,
                           .position = draft->position,
                           .fp = draft->builder->fp});
}

static void describe_command(struct draft *draft, uint32_t step, uint32_t event_term)
{
    struct builder *builder = draft->builder;
    uint32_t queue = subject_of(draft);
    draft->command = (struct enqueued){
        .step = step,
        .queue = builder_is_of_kind(builder, queue, KIND_queue) ? queue : 0,
        .event = event_term ? builder->plan->terms.items[event_term].variable : 0,
        .event_term = event_term,
        .position = draft->position,
    };
    if (draft->command.event) {
        known(builder, draft->command.event)->queue = draft->command.queue;
        known(builder, draft->command.event)->position = draft->position;
    }
}

/* Takes the place of a clFinish that others overtook, or of a command that is left out. */
static void add_marker(struct draft *draft, uint32_t event)
{
    struct builder *builder = draft->builder;
    builder_add_term(builder, variable_term(subject_of(draft), 0));
    uint32_t event_term =
        builder_add_term(builder, (struct term){.kind = TERM_OUTPUT, .variable = event});
    describe_command(draft, builder_add_call(builder, FN_clEnqueueMarker, draft->position),
                     event_term);
}

static void leave_out(struct draft *draft)
{
    struct builder *builder = draft->builder;
    const struct call *call = draft->call;
    builder_limit(builder, draft->obstacle, call);
    unsigned event = api_event_param(call->function);
    if (event != API_NO_PARAM && call->args[event].handle_count &&
        builder_is_of_kind(builder, subject_of(draft), KIND_queue))
        add_marker(draft, builder_variable_of(builder, arg_handle_at(&call->args[event], 0)));
}

/* Adds the steps that come before the call, and its terms. False if it is to be left out. */
static bool prepare(struct draft *draft)
{
    struct builder *builder = draft->builder;
    struct plan *plan = builder->plan;
    size_t steps = plan->steps.count;
    uint32_t terms = builder->claimed_terms, needs = builder->claimed_needs;
    draft->result = result_variable(builder, draft->call);
    host_memory_before(draft);
    arguments_add(draft);
    if (draft->obstacle) {
        plan->steps.count = steps;
        plan->terms.count = builder->claimed_terms = terms;
        plan->needs.count = builder->claimed_needs = needs;
        return false;
    }
    for (size_t step = steps; step < plan->steps.count; step++)
        builder_need(builder, (uint32_t)step);
    add_needs(draft);
    return true;
}

void calls_add(struct builder *builder, const struct open_call *open)
{
    const struct call *call = open->call;
    struct draft draft = {.builder = builder,
                          .call = call,
                          .open = open,
                          .position = open->position,
                          .succeeded = call->outcome == CALL_RETURNED && !call_failed(call),
                          .obstacle = obstacle_of(builder, open)};
    if (!draft.obstacle)
        order_place(&draft);
    if (draft.is_split && call->function->id == FN_clFinish) {
        add_marker(&draft, builder_add_variable(builder, VARIABLE_LENT_EVENT, 0));
        order_after(&draft);
        return;
    }
    if (draft.obstacle || !prepare(&draft)) {
        leave_out(&draft);
        return;
    }
    uint32_t step = add_call_step(&draft);
    unsigned event = api_event_param(call->function);
    describe_command(&draft, step, event == API_NO_PARAM ? 0 : draft.term_of[event]);
    remember_effects(&draft, step);
    mark_written(&draft, builder_step(builder, step));
    order_after(&draft);
    host_memory_after(&draft);
}
