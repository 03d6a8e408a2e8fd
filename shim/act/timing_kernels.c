/* Asks for the names of kernels that were created without one. */
#include "shim/act/act.h"
#include "shim/act/timing_queues.h"
#include "shim/opencl.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"

static bool creates_unnamed_kernels(const struct api_function *function)
{
    return function->id == FN_clCreateKernelsInProgram;
}

static void note_names(struct call *call)
{
    call_proceed(call);
    uintptr_t list = (uintptr_t)call->words[ARG_clCreateKernelsInProgram_kernels];
    uintptr_t count_at = (uintptr_t)call->words[ARG_clCreateKernelsInProgram_num_kernels_ret];
    uint64_t room = call->words[ARG_clCreateKernelsInProgram_num_kernels], count, kernel;
    if (call_status(call) != CL_SUCCESS || !list ||
        !peek_number(call->thread, count_at, sizeof(cl_uint), &count) || count > room)
        return;
    for (size_t i = 0; i < count; i++) {
        if (!peek_number(call->thread, list + i * sizeof list, sizeof list, &kernel))
            return;
        struct answer name =
            library_ask(library_of(call), FN_clGetKernelInfo, kernel, 0, CL_KERNEL_FUNCTION_NAME);
        NOTE_WRITE(kernel_name, [FIELD_kernel_name_kernel] = field_number(kernel),
                   [FIELD_kernel_name_name] = field_text(name.bytes));
        answer_free(name);
    }
}

const struct act act_timing_kernels = {timing_is_on, creates_unnamed_kernels, note_names};
