#include "shim/act/checksums_objects.h"

#include "shim/act/act.h"
#include "shim/act/capture_ranges.h"
#include "shim/lock.h"
#include "shim/opencl.h"
#include "shim/record/peek.h"
#include "shim/settings.h"
#include "shim/slab.h"

#define HASH_NONFATAL_OOM 1
#define uthash_malloc os_allocate
#define uthash_free os_free
#include <uthash.h>

/* Kernels keep their program alive, so a program stays until another object has its address. */
struct object {
    uint64_t handle;
    enum handle_kind kind;
    uint32_t references;
    bool is_closed;               /* of a user event */
    struct arguments *arguments;  /* of a kernel */
    struct signature *signatures; /* of a program */
    UT_hash_handle hh;
};

static struct lock lock;
static struct {
    uint32_t generation;
    struct object *objects;
    struct slab slab;
    size_t closed_gates;
} known;

bool checksums_are_on(void)
{
    /* Each act asks, but a bad value is to be reported once. */
    static int is_on = -1;
    if (is_on < 0)
        is_on = setting_switch(SETTING_checksums, false);
    return is_on;
}

static void enter(void)
{
    lock_take(&lock);
    if (known.generation != session.generation)
        known = (__typeof__(known)){.generation = session.generation};
}

static void leave(void)
{
    lock_release(&lock);
}

static struct object *find_any(uint64_t handle)
{
    struct object *object;
    HASH_FIND(hh, known.objects, &handle, sizeof handle, object);
    return object;
}

static struct object *find(uint64_t handle, enum handle_kind kind)
{
    struct object *object = find_any(handle);
    return object && object->kind == kind ? object : NULL;
}

static void forget(struct object *object)
{
    if (!object)
        return;
    HASH_DELETE(hh, known.objects, object);
    known.closed_gates -= object->is_closed;
    signatures_free(object->signatures);
    if (object->arguments)
        os_free(object->arguments, sizeof *object->arguments);
    slab_give_back(&known.slab, object);
}

static struct object *add(uint64_t handle, enum handle_kind kind)
{
    forget(find_any(handle));
    struct object *object = slab_take(&known.slab, sizeof *object);
    if (!object)
        return NULL;
    *object = (struct object){.handle = handle, .kind = kind, .references = 1};
    if (kind == KIND_kernel)
        object->arguments = os_allocate(sizeof *object->arguments);
    HASH_ADD(hh, known.objects, handle, sizeof handle, object);
    return object->hh.tbl ? object : NULL;
}

static struct arguments *arguments_of(uint64_t kernel)
{
    const struct object *object = find(kernel, KIND_kernel);
    return object ? object->arguments : NULL;
}

bool objects_arguments(uint64_t kernel, struct arguments *arguments)
{
    enter();
    const struct arguments *set = arguments_of(kernel);
    if (set)
        *arguments = *set;
    for (size_t i = 0; set && i < MAX_ARGUMENTS; i++) {
        if (set->kinds[i] == ARGUMENT_MEM && !find(set->words[i], KIND_mem))
            arguments->kinds[i] = ARGUMENT_OTHER;
    }
    leave();
    return set;
}

/* Keeps the list unless another thread was quicker. Returns the program's. */
static const struct signature *signatures_of(uint64_t program, struct signature *list)
{
    enter();
    struct object *object = find(program, KIND_program);
    if (object && !object->signatures)
        object->signatures = list;
    else
        signatures_free(list);
    list = object ? object->signatures : NULL;
    leave();
    return list;
}

const struct signature *objects_signature(struct library *library, uint64_t queue, uint64_t kernel)
{
    cl_program program = NULL;
    (void)LIBRARY_STATUS(library, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof(cl_program),
                         WORD_OF(&program), 0);
    const struct signature *list = signatures_of(WORD_OF(program), NULL);
    if (!list)
        list = signatures_of(WORD_OF(program), signatures_learn(library, queue, kernel));
    return signatures_find(list, library, kernel);
}

bool objects_close_gate(uint64_t event)
{
    enter();
    struct object *gate = find(event, KIND_event);
    if (gate) {
        known.closed_gates += !gate->is_closed;
        gate->is_closed = true;
    }
    leave();
    return gate;
}

bool objects_have_closed_gate(void)
{
    enter();
    bool any = known.closed_gates > 0;
    leave();
    return any;
}

static bool sets_argument(const struct api_function *function)
{
    return function->id == FN_clSetKernelArg || function->id == FN_clSetKernelArgSVMPointer ||
           function->id == FN_clSetKernelArgSVMPointerARM ||
           function->id == FN_clSetKernelArgMemPointerINTEL ||
           function->id == FN_clSetKernelArgDevicePointerEXT;
}

static void set_argument(const struct call *call)
{
    const uint64_t *words = call->words;
    uint64_t index = words[ARG_clSetKernelArg_arg_index], word = 0;
    bool is_pointer = call->function->id != FN_clSetKernelArg;
    if (is_pointer)
        word = words[ARG_clSetKernelArgSVMPointer_arg_value];
    else if (words[ARG_clSetKernelArg_arg_size] == sizeof(cl_mem))
        peek_number(call->thread, (uintptr_t)words[ARG_clSetKernelArg_arg_value], sizeof(cl_mem),
                    &word);
    struct arguments *arguments = arguments_of(words[ARG_clSetKernelArg_kernel]);
    if (!arguments || index >= MAX_ARGUMENTS)
        return;
    arguments->words[index] = word;
    if (is_pointer)
        arguments->kinds[index] = word ? ARGUMENT_POINTER : ARGUMENT_OTHER;
    else
        arguments->kinds[index] = find(word, KIND_mem) ? ARGUMENT_MEM : ARGUMENT_OTHER;
}

/* Each handle or address of a list, as far as it can be read. */
static void each_listed(const struct call *call, unsigned position, uint64_t count,
                        void (*visit)(uint64_t word))
{
    uintptr_t list = (uintptr_t)call->words[position];
    uint64_t word;
    for (size_t i = 0;
         i < count && peek_number(call->thread, list + i * sizeof list, sizeof list, &word); i++)
        visit(word);
}

static void add_kernel(uint64_t kernel)
{
    add(kernel, KIND_kernel);
}

static void add_created(const struct call *call)
{
    struct object *object = add(call->result, call->function->result.group);
    const struct arguments *source =
        call->function->id == FN_clCloneKernel ? arguments_of(call->words[0]) : NULL;
    if (source && object && object->arguments)
        *object->arguments = *source;
}

static bool creates_what_is_followed(const struct api_function *function)
{
    unsigned kind = function->result.group;
    return function->id == FN_clCreateUserEvent ||
           (function->result.type == TYPE_CREATED &&
            (kind == KIND_mem || kind == KIND_kernel || kind == KIND_program));
}

static bool counts_references(const struct api_function *function)
{
    if (!(function->traits & (RETAINS | RELEASES)))
        return false;
    unsigned kind = function->params[0].group;
    return kind == KIND_mem || kind == KIND_kernel || kind == KIND_event;
}

/* Before the call, since afterwards another thread could be given the same address. */
static void count_reference(const struct call *call)
{
    enter();
    struct object *object = find(call->words[0], call->function->params[0].group);
    if (object && call->function->traits & RETAINS)
        object->references++;
    else if (object && --object->references == 0 && !object->is_closed)
        forget(object);
    leave();
}

static void follow_success(const struct call *call)
{
    const uint64_t *words = call->words;
    uint64_t count;
    enter();
    if (creates_what_is_followed(call->function))
        add_created(call);
    else if (sets_argument(call->function))
        set_argument(call);
    else if (call->function->id == FN_clSetUserEventStatus)
        forget(find(words[0], KIND_event));
    else if (call->function->id == FN_clCreateKernelsInProgram &&
             peek_number(call->thread,
                         (uintptr_t)words[ARG_clCreateKernelsInProgram_num_kernels_ret],
                         sizeof(cl_uint), &count) &&
             count <= words[ARG_clCreateKernelsInProgram_num_kernels])
        each_listed(call, ARG_clCreateKernelsInProgram_kernels, count, add_kernel);
    else if (call->function->id == FN_clBuildProgram)
        add(words[0], KIND_program);
    leave();
}

static bool handles_svm(const struct api_function *function)
{
    return function->id == FN_clSVMAlloc || function->id == FN_clSVMFree ||
           function->id == FN_clEnqueueSVMFree;
}

/* With capture on too, an allocation is listed twice and removed twice. */
static void follow_svm(struct call *call)
{
    const uint64_t *words = call->words;
    if (call->function->id == FN_clSVMFree)
        ranges_remove_shared(words[ARG_clSVMFree_svm_pointer]);
    else if (call->function->id == FN_clEnqueueSVMFree)
        each_listed(call, ARG_clEnqueueSVMFree_svm_pointers,
                    words[ARG_clEnqueueSVMFree_num_svm_pointers], ranges_remove_shared);
    call_proceed(call);
    if (call->function->id == FN_clSVMAlloc && call->result)
        ranges_add_shared(&(struct region){
            .start = call->result, .row_size = words[ARG_clSVMAlloc_size], .rows = 1, .slices = 1});
}

static bool wants(const struct api_function *function)
{
    return creates_what_is_followed(function) || counts_references(function) ||
           sets_argument(function) || handles_svm(function) ||
           function->id == FN_clSetUserEventStatus || function->id == FN_clCreateKernelsInProgram ||
           function->id == FN_clBuildProgram;
}

static void follow(struct call *call)
{
    if (handles_svm(call->function)) {
        follow_svm(call);
    } else if (counts_references(call->function)) {
        count_reference(call);
        call_proceed(call);
    } else {
        call_proceed(call);
        if (call_status(call) == CL_SUCCESS)
            follow_success(call);
    }
}

const struct act act_checksums_objects = {checksums_are_on, wants, follow};
