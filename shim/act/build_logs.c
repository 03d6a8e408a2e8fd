/* Keeps the log of a failed build, which many programs never ask for. */
#include "shim/act/act.h"
#include "shim/entry/library.h"
#include "shim/opencl.h"
#include "shim/record/note.h"

static bool builds(const struct api_function *function)
{
    return function->traits & BUILDS;
}

static void note_logs(struct library *library, uint64_t program)
{
    struct answer devices =
        library_ask(library, FN_clGetProgramInfo, program, 0, CL_PROGRAM_DEVICES);
    for (size_t i = 0; i < devices.size / sizeof(uintptr_t); i++) {
        uintptr_t device = ((const uintptr_t *)devices.bytes)[i];
        struct answer log =
            library_ask(library, FN_clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
        if (log.size > 1)
            NOTE_WRITE(build_log, [FIELD_build_log_program] = field_number(program),
                       [FIELD_build_log_device] = field_number(device),
                       [FIELD_build_log_log] = field_text(log.bytes));
        answer_free(log);
    }
    answer_free(devices);
}

static void keep_log_on_failure(struct call *call)
{
    /* A callback may have released the program by the time the call returns. */
    bool has_callback = false;
    for (size_t i = 0; i < call->function->param_count; i++)
        has_callback |= call->function->params[i].form == FORM_CALLBACK && call->words[i];
    call_proceed(call);
    int32_t status = call_status(call);
    uint64_t program = call->function->id == FN_clLinkProgram ? call->result : call->words[0];
    bool failed = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                  status == CL_LINK_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
                  status == CL_INVALID_COMPILER_OPTIONS;
    if (failed && program && !has_callback)
        note_logs(library_of(call), program);
}

const struct act act_build_logs = {act_may_query, builds, keep_log_on_failure};
