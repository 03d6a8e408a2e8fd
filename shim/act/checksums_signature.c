#include "shim/act/checksums_signature.h"

#include <stdio.h>
#include <string.h>

#include "shim/opencl.h"

enum { TYPE_NAME_SIZE = 64, PROBE_SIZE = 2 * TYPE_NAME_SIZE + 32, PROBES_SIZE = 16384 };

#define PROBE_PREFIX "cltrace_type_"

/* The compiler gives its verdict on a type as a work-group size, so nothing has to run. */
static const char probe_macros[] =
    "\n\n#ifdef __clang__\n"
    "#define CLTRACE_IS(T, S) __builtin_types_compatible_p(T *, S *)\n"
    "#define CLTRACE_LANES(T, S) (CLTRACE_IS(T, S##2) || CLTRACE_IS(T, S##3) || "
    "CLTRACE_IS(T, S##4) || CLTRACE_IS(T, S##8) || CLTRACE_IS(T, S##16))\n"
    "#define CLTRACE_OF(T, S) ((CLTRACE_IS(T, S) || CLTRACE_LANES(T, S)) * sizeof(S) + "
    "CLTRACE_IS(T, S##3))\n"
    "#ifdef cl_khr_fp16\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define CLTRACE_HALF(T) CLTRACE_OF(T, half)\n"
    "#else\n"
    "#define CLTRACE_HALF(T) 2 * CLTRACE_IS(T, half)\n"
    "#endif\n"
    "#ifdef cl_khr_fp64\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define CLTRACE_DOUBLE(T) CLTRACE_OF(T, double)\n"
    "#else\n"
    "#define CLTRACE_DOUBLE(T) 0\n"
    "#endif\n"
    "#define CLTRACE_PROBE(name, T) __kernel __attribute__((reqd_work_group_size("
    "1 + CLTRACE_HALF(T) + CLTRACE_OF(T, float) + CLTRACE_DOUBLE(T), 1, 1))) "
    "void name(__global char *cltrace_unused) {}\n"
    "#else\n"
    "#define CLTRACE_PROBE(name, T)\n"
    "#endif\n";

struct inquiry {
    struct library *library;
    cl_context context;
    cl_device_id device;
    cl_program program;
    struct answer source;
    char probes[PROBES_SIZE];
    uint64_t probed; /* the copy that has them */
};

static uint64_t create_from_source(const struct inquiry *inquiry)
{
    const char *strings[] = {inquiry->source.bytes, probe_macros, inquiry->probes};
    const uint64_t words[] = {WORD_OF(inquiry->context), *inquiry->probes ? COUNT_OF(strings) : 1,
                              WORD_OF(strings), 0, 0};
    return library_call(inquiry->library, FN_clCreateProgramWithSource, words, 0);
}

/* 0 if it cannot be built. Warnings are off, since some compilers print them. */
static uint64_t build_copy(const struct inquiry *inquiry)
{
    static const char added[] = " -w -cl-kernel-arg-info";
    struct library *library = inquiry->library;
    struct answer options =
        library_ask(library, FN_clGetProgramBuildInfo, WORD_OF(inquiry->program),
                    WORD_OF(inquiry->device), CL_PROGRAM_BUILD_OPTIONS);
    size_t size = options.size + sizeof added;
    char *all = inquiry->source.size > 1 ? os_allocate(size) : NULL;
    uint64_t copy = all ? create_from_source(inquiry) : 0;
    if (copy) {
        (void)snprintf(all, size, "%s%s", options.bytes ? (const char *)options.bytes : "", added);
        if (LIBRARY_STATUS(library, clBuildProgram, copy, 1, WORD_OF(&inquiry->device),
                           WORD_OF(all), 0, 0)) {
            (void)LIBRARY_STATUS(library, clReleaseProgram, copy);
            copy = 0;
        }
    }
    if (all)
        os_free(all, size);
    answer_free(options);
    return copy;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* False for a name that the language does not define. */
static bool read_builtin_type(const char *name, struct element *element)
{
    static const struct {
        const char *name;
        struct element element;
    } scalars[] = {
        {"half", {.size = 2, .is_floating = true}},
        {"float", {.size = 4, .is_floating = true}},
        {"double", {.size = 8, .is_floating = true}},
        {"char", {.size = 1}},
        {"short", {.size = 2}},
        {"int", {.size = 4}},
        {"long", {.size = 8}},
        {"void", {.size = 0}},
    };
    name += *name == 'u';
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (!starts_with(name, scalars[i].name))
            continue;
        const char *lanes = name + strlen(scalars[i].name);
        if (*lanes && strcmp(lanes, "16") != 0 && (lanes[1] || !strchr("2348", *lanes)))
            return false;
        *element = scalars[i].element;
        element->is_padded = *lanes == '3';
        return true;
    }
    return false;
}

/* The type behind a pointer parameter, where that is one word. */
static bool ask_pointee(struct library *library, uint64_t kernel, cl_uint index,
                        char name[TYPE_NAME_SIZE])
{
    if (LIBRARY_STATUS(library, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME,
                       TYPE_NAME_SIZE, WORD_OF(name), 0))
        return false;
    char *end = name + strcspn(name, " *");
    bool is_pointer = strcmp(end + (*end == ' '), "*") == 0;
    *end = '\0';
    /* Without its space, "struct pair" looks like one word. */
    return is_pointer && !starts_with(name, "struct") && !starts_with(name, "union") &&
           !starts_with(name, "enum");
}

static cl_uint parameter_count(struct library *library, uint64_t kernel)
{
    cl_uint count = 0;
    (void)LIBRARY_STATUS(library, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count,
                         WORD_OF(&count), 0);
    return count < MAX_ARGUMENTS ? count : MAX_ARGUMENTS;
}

static void add_probes(struct inquiry *inquiry, uint64_t kernel)
{
    for (cl_uint i = parameter_count(inquiry->library, kernel); i-- > 0;) {
        char type[TYPE_NAME_SIZE], probe[PROBE_SIZE];
        if (!ask_pointee(inquiry->library, kernel, i, type) ||
            read_builtin_type(type, &(struct element){0}))
            continue;
        (void)snprintf(probe, sizeof probe, "CLTRACE_PROBE(" PROBE_PREFIX "%s, %s)\n", type, type);
        size_t used = strlen(inquiry->probes), size = strlen(probe);
        if (!strstr(inquiry->probes, probe) && used + size < PROBES_SIZE)
            memcpy(inquiry->probes + used, probe, size + 1);
    }
}

static struct element probed_type(const struct inquiry *inquiry, const char *type)
{
    char name[sizeof PROBE_PREFIX + TYPE_NAME_SIZE];
    (void)snprintf(name, sizeof name, PROBE_PREFIX "%s", type);
    const uint64_t words[] = {inquiry->probed, WORD_OF(name), 0};
    uint64_t probe =
        inquiry->probed ? library_call(inquiry->library, FN_clCreateKernel, words, 0) : 0;
    size_t sizes[3] = {0};
    if (probe) {
        (void)LIBRARY_STATUS(inquiry->library, clGetKernelWorkGroupInfo, probe,
                             WORD_OF(inquiry->device), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof sizes, WORD_OF(sizes), 0);
        (void)LIBRARY_STATUS(inquiry->library, clReleaseKernel, probe);
    }
    /* One more than the scalar's size, and another for a vector of three. */
    size_t verdict = sizes[0] ? sizes[0] - 1 : 0;
    return (struct element){
        .size = (uint8_t)(verdict & ~1U), .is_floating = verdict > 1, .is_padded = verdict & 1};
}

/* Cut short where it does not fit. */
static void keep_name(char *name, size_t size, struct answer answer)
{
    (void)snprintf(name, size, "%s", answer.bytes ? (const char *)answer.bytes : "");
    answer_free(answer);
}

static void describe_parameter(const struct inquiry *inquiry, uint64_t kernel, cl_uint index,
                               struct parameter *parameter)
{
    struct library *library = inquiry->library;
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    if (LIBRARY_STATUS(library, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                       sizeof space, WORD_OF(&space), 0))
        return;
    (void)LIBRARY_STATUS(library, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
                         sizeof access, WORD_OF(&access), 0);
    (void)LIBRARY_STATUS(library, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER,
                         sizeof qualifiers, WORD_OF(&qualifiers), 0);
    keep_name(parameter->name, sizeof parameter->name,
              library_ask(library, FN_clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME));
    bool is_image = access != CL_KERNEL_ARG_ACCESS_NONE;
    parameter->is_value = space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !is_image;
    parameter->is_read_only =
        is_image ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                 : space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    char type[TYPE_NAME_SIZE];
    if (ask_pointee(library, kernel, index, type) && !read_builtin_type(type, &parameter->element))
        parameter->element = probed_type(inquiry, type);
}

static void ask_name(struct library *library, uint64_t kernel, char name[KERNEL_NAME_SIZE])
{
    keep_name(name, KERNEL_NAME_SIZE,
              library_ask(library, FN_clGetKernelInfo, kernel, 0, CL_KERNEL_FUNCTION_NAME));
}

static struct signature *describe_kernels(struct inquiry *inquiry, const cl_kernel *kernels,
                                          cl_uint count, bool asks)
{
    for (cl_uint i = 0; asks && i < count; i++)
        add_probes(inquiry, WORD_OF(kernels[i]));
    inquiry->probed = *inquiry->probes ? build_copy(inquiry) : 0;
    struct signature *list = NULL, *signature;
    for (cl_uint i = 0; i < count && (signature = os_allocate(sizeof *signature)); i++) {
        uint64_t kernel = WORD_OF(kernels[i]);
        ask_name(inquiry->library, kernel, signature->kernel_name);
        for (cl_uint j = asks ? parameter_count(inquiry->library, kernel) : 0; j-- > 0;)
            describe_parameter(inquiry, kernel, j, &signature->parameters[j]);
        signature->next = list;
        list = signature;
    }
    if (inquiry->probed)
        (void)LIBRARY_STATUS(inquiry->library, clReleaseProgram, inquiry->probed);
    return list;
}

static struct signature *describe_program(struct inquiry *inquiry, uint64_t program, bool asks)
{
    struct library *library = inquiry->library;
    cl_uint count = 0;
    (void)LIBRARY_STATUS(library, clCreateKernelsInProgram, program, 0, 0, WORD_OF(&count));
    cl_kernel *kernels = count ? os_allocate(count * sizeof(cl_kernel)) : NULL;
    if (!kernels)
        return NULL;
    struct signature *list = NULL;
    if (!LIBRARY_STATUS(library, clCreateKernelsInProgram, program, count, WORD_OF(kernels), 0)) {
        list = describe_kernels(inquiry, kernels, count, asks);
        for (cl_uint i = 0; i < count; i++)
            (void)LIBRARY_STATUS(library, clReleaseKernel, WORD_OF(kernels[i]));
    }
    os_free(kernels, count * sizeof(cl_kernel));
    return list;
}

/* An older driver's table has no place for the question. */
static bool knows_argument_info(const struct inquiry *inquiry)
{
    struct answer version = library_ask(inquiry->library, FN_clGetDeviceInfo,
                                        WORD_OF(inquiry->device), 0, CL_DEVICE_VERSION);
    bool knows = version.bytes && strcmp(version.bytes, "OpenCL 1.2") >= 0;
    answer_free(version);
    return knows;
}

static bool gives_argument_info(struct library *library, uint64_t kernel)
{
    return !LIBRARY_STATUS(library, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, 0,
                           WORD_OF(&(size_t){0}));
}

struct signature *signatures_learn(struct library *library, uint64_t queue, uint64_t kernel)
{
    struct inquiry *inquiry = os_allocate(sizeof *inquiry);
    if (!inquiry)
        return NULL;
    inquiry->library = library;
    (void)LIBRARY_STATUS(library, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE,
                         sizeof(cl_device_id), WORD_OF(&inquiry->device), 0);
    (void)LIBRARY_STATUS(library, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT, sizeof(cl_context),
                         WORD_OF(&inquiry->context), 0);
    (void)LIBRARY_STATUS(library, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof(cl_program),
                         WORD_OF(&inquiry->program), 0);
    uint64_t program = WORD_OF(inquiry->program);
    inquiry->source = library_ask(library, FN_clGetProgramInfo, program, 0, CL_PROGRAM_SOURCE);
    bool asks = knows_argument_info(inquiry);
    uint64_t copy = asks && !gives_argument_info(library, kernel) ? build_copy(inquiry) : 0;
    struct signature *list = describe_program(inquiry, copy ? copy : program, asks);
    if (copy)
        (void)LIBRARY_STATUS(library, clReleaseProgram, copy);
    answer_free(inquiry->source);
    os_free(inquiry, sizeof *inquiry);
    return list;
}

void signatures_free(struct signature *list)
{
    for (struct signature *next; list; list = next) {
        next = list->next;
        os_free(list, sizeof *list);
    }
}

const struct signature *signatures_find(const struct signature *list, struct library *library,
                                        uint64_t kernel)
{
    char name[KERNEL_NAME_SIZE];
    ask_name(library, kernel, name);
    while (list && strcmp(list->kernel_name, name) != 0)
        list = list->next;
    return list;
}
