/* api-error: a call failed, and no other rule has said why. */
#include "decoder/diagnose/likely_argument.h"

/* Failures that later ones may follow from. */
struct failures {
    /* The latest failure to create an object of each kind, which a later NULL may come from. */
    struct group *by_kind[KIND_COUNT];
    bool has_device; /* without one, a failed clGetDeviceIDs is to blame for any bad device */
    /* The latest clSetKernelArg that failed. */
    struct group *argument;
    struct handle arguments_kernel;
};

/* These failures are answers: programs list devices and try queries to see what there is. */
static bool is_probe(struct diagnosis *diagnosis, const struct call *call)
{
    int32_t status = call->status;
    unsigned id = call->function->id;
    if (status == STATUS_CL_DEVICE_NOT_FOUND || status == STATUS_CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return true;
    if (id == FN_clGetDeviceIDs || id == FN_clCreateContextFromType || id == FN_clGetPlatformInfo)
        return status != STATUS_CL_INVALID_VALUE || id == FN_clGetPlatformInfo;
    unsigned query = roles_of(diagnosis->state.roles, call)->query;
    return query != API_NO_PARAM &&
           (status == STATUS_CL_INVALID_VALUE || status == STATUS_CL_INVALID_OPERATION);
}

static struct group *earlier_failure(struct diagnosis *diagnosis, const struct failures *failed,
                                     const struct call *call)
{
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        if (param->form == FORM_VALUE && param->type == TYPE_HANDLE && !call->args[i].word &&
            failed->by_kind[param->group])
            return failed->by_kind[param->group];
    }
    if (call->status == STATUS_CL_INVALID_DEVICE)
        return failed->by_kind[KIND_device];
    unsigned kernel = param_named(call->function, "kernel");
    if (call->status == STATUS_CL_INVALID_KERNEL_ARGS && kernel != API_NO_PARAM &&
        same_handle(call->args[kernel].handle, failed->arguments_kernel))
        return failed->argument;
    const struct object *program =
        object_passed(&diagnosis->state.objects, call->args, KIND_program);
    if (program && program->program.failed_build &&
        call->status == STATUS_CL_INVALID_PROGRAM_EXECUTABLE)
        return group_explaining(diagnosis, program->program.failed_build);
    return NULL;
}

/* To use an object that was never made or built is certainly wrong; to release it is tidiness. */
static void report_consequence(struct diagnosis *diagnosis, struct group *group,
                               struct group *cause)
{
    group->follows = cause;
    group->finding->severity = SEVERITY_NOTE;
    finding_fix(group->finding, "This follows from the failure of %s. Check that call's status.",
                words_mark(diagnosis, cause->first));
    if (group->first.function->traits & RELEASES)
        return;
    while (cause->follows)
        cause = cause->follows;
    cause->finding->severity = SEVERITY_ERROR;
}

static void report(struct diagnosis *diagnosis, const struct failures *failed, struct group *group,
                   const struct call *call)
{
    bool is_injected = state_is_injected(&diagnosis->state, call);
    struct likely_cause likely =
        is_injected ? (struct likely_cause){"--inject made it fail", "Check how the program "
                                                                     "handles this error."}
                    : likely_cause_of(diagnosis, call);
    group->is_probe = !is_injected && is_probe(diagnosis, call);
    struct finding *finding = group->finding = REPORT(
        diagnosis, api_error, group->is_probe || is_injected ? SEVERITY_NOTE : SEVERITY_WARNING,
        "%s failed with %s%s%s.", words_call(diagnosis, call),
        words_status(diagnosis, call->status), likely.reason ? ": " : "",
        likely.reason ? likely.reason : "");
    show_call_evidence(diagnosis, finding, call);
    struct group *cause = is_injected ? NULL : earlier_failure(diagnosis, failed, call);
    if (cause)
        report_consequence(diagnosis, group, cause);
    else
        finding_fix(finding, "%s", likely.fix);
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct failures *failed = memory;
    if (call->outcome == CALL_UNFINISHED && !diagnosis->failure_before_crash)
        diagnosis->failure_before_crash = earlier_failure(diagnosis, failed, call);
    const struct api_function *function = call->function;
    if (!call_failed(call)) {
        if (function->id == FN_clGetDeviceIDs || function->id == FN_clCreateContextFromType) {
            failed->has_device = true;
            failed->by_kind[KIND_device] = NULL;
        }
        return;
    }
    if (!is_explained(diagnosis, call)) {
        /* One finding covers all that a function could not answer, wherever it was asked. */
        uint64_t place = is_probe(diagnosis, call) ? 0 : call->site;
        struct group *group =
            group_start_cause(diagnosis, FINDING_api_error, call, place,
                              (uint64_t)function->id << 32 | (uint32_t)call->status);
        if (group)
            report(diagnosis, failed, group, call);
    }
    if (function->result.type == TYPE_CREATED && function->result.group < KIND_COUNT)
        failed->by_kind[function->result.group] = diagnosis->explanation;
    if (function->id == FN_clGetDeviceIDs && !failed->has_device)
        failed->by_kind[KIND_device] = diagnosis->explanation;
    if (function->id == FN_clSetKernelArg) {
        failed->argument = diagnosis->explanation;
        failed->arguments_kernel = call->args[ARG_clSetKernelArg_kernel].handle;
    }
}

const struct rule api_error_rule = {.memory_size = sizeof(struct failures), .call = on_call};
