#include "decoder/replay/machine.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cltrace/region.h"
#include "decoder/api/names.h"
#include "decoder/model/constants.h"
#include "decoder/replay/fp_state.h"

enum {
    WILD_ADDRESS = 8,
    MEM_COPY_HOST_PTR = 1 << 5,
    QUEUE_DEVICE = 0x1091,
    DEVICE_NAME = 0x102B,
    PROGRAM_DEVICES = 0x1163
};

/* Linux lets a function ignore arguments that it does not declare. */
static void do_nothing(void)
{
}

static void free_user_data(void *object, void *user_data)
{
    (void)object;
    free(user_data);
}

static uint64_t value_of(struct machine *machine, const struct term *term)
{
    switch (term->kind) {
    case TERM_NUMBER:
        return term->number;
    case TERM_WILD:
        return WILD_ADDRESS;
    case TERM_VARIABLE:
        return machine->values[term->variable] + term->number;
    case TERM_TEXT:
    case TERM_SOURCE:
    case TERM_BYTES:
        return (uintptr_t)term->bytes;
    case TERM_POINTER_SIZE:
        return sizeof(void *);
    case TERM_IDLE_CALLBACK:
        return (uintptr_t)do_nothing;
    case TERM_FREEING_CALLBACK:
        return (uintptr_t)free_user_data;
    case TERM_STATUS:
        return (uintptr_t)&machine->status;
    case TERM_OUTPUT:
        return (uintptr_t)&machine->values[term->variable];
    case TERM_ANSWER:
        return (uintptr_t)machine->answer;
    case TERM_ANSWER_SIZE:
        return machine->plan->answer_size;
    default:
        return 0;
    }
}

static uint64_t lay_out(struct machine *machine, const struct term *whole)
{
    bool is_struct = whole->kind == TERM_STRUCT;
    size_t size = api_element_size(whole->type, whole->group, sizeof(void *));
    uint8_t *memory = allocate(is_struct ? 1 : whole->size, size);
    *VECTOR_PUSH(machine->scratch) = memory;
    for (unsigned i = 0; i < whole->size; i++) {
        uint64_t value = value_of(machine, whole + 1 + i);
        struct struct_member member;
        if (!is_struct)
            memcpy(memory + i * size, &value, size < sizeof value ? size : sizeof value);
        else if (struct_member(whole->group, i, sizeof(void *), &member))
            memcpy(memory + member.offset, &value,
                   api_element_size(member.type.type, member.type.group, sizeof(void *)));
    }
    return (uintptr_t)memory;
}

static void note_difference(const struct machine *machine, uint32_t step, int32_t status)
{
    struct outcome *outcome = machine->outcome;
    if (machine->platform_name && machine->plan->steps.items[step].is_query)
        outcome->other_answers++;
    else if (outcome->differences++ == 0)
        outcome->first = (struct difference){step, status};
}

int32_t machine_ask(const struct machine *machine, enum function_id id, const uint64_t *words)
{
    api_entry entry = machine->entries[id];
    return entry ? (int32_t)api_invokers[id](entry, words) : STATUS_CL_INVALID_OPERATION;
}

static void name_device(const struct machine *machine, uint64_t queue)
{
    char *name = machine->outcome->device;
    void *device = NULL;
    if (MACHINE_ASK(machine, clGetCommandQueueInfo, queue, QUEUE_DEVICE, sizeof device,
                    (uintptr_t)&device, 0) == 0)
        MACHINE_ASK(machine, clGetDeviceInfo, (uintptr_t)device, DEVICE_NAME,
                    sizeof machine->outcome->device - 1, (uintptr_t)name, 0);
}

static void take_build_log(const struct machine *machine, uint64_t program)
{
    uint64_t room = machine->plan->answer_size, answer = (uintptr_t)machine->answer;
    if (MACHINE_ASK(machine, clGetProgramInfo, program, PROGRAM_DEVICES, room, answer, 0) == 0 &&
        MACHINE_ASK(machine, clGetProgramBuildInfo, program, *(uintptr_t *)machine->answer,
                    PROGRAM_BUILD_LOG, room, answer, 0) == 0)
        strncat(machine->outcome->build_log, (const char *)machine->answer,
                sizeof machine->outcome->build_log - 1);
}

static void take_answers(struct machine *machine, const struct plan_step *step)
{
    const struct term *terms = step_terms(machine->plan, step);
    for (const struct term *term = terms; term < terms + step->term_count; term++) {
        if (term->kind != TERM_ANSWERED)
            continue;
        uint64_t answer = ((uintptr_t *)machine->answer)[term->number];
        enum handle_kind kind = machine->plan->variables.items[term->variable].of;
        machine->values[term->variable] =
            machine->platform_name ? retarget_answer(machine, kind, answer) : answer;
    }
}

static void treat_new_buffer(struct machine *machine, const struct plan_step *step, uint64_t *words)
{
    /* The two functions end alike, and differ by a list of properties before that. */
    uint64_t *shifted = words + (step->function == FN_clCreateBufferWithProperties);
    size_t size = (size_t)shifted[ARG_clCreateBuffer_size];
    if (!step->result || !size || shifted[ARG_clCreateBuffer_host_ptr])
        return;
    machine->outcome->bare_buffers++;
    void *zeros = machine->zeroes_buffers ? calloc(size, 1) : NULL;
    if (!zeros)
        return;
    *VECTOR_PUSH(machine->scratch) = zeros;
    shifted[ARG_clCreateBuffer_host_ptr] = (uintptr_t)zeros;
    shifted[ARG_clCreateBuffer_flags] |= MEM_COPY_HOST_PTR;
}

static void take_arguments(struct machine *machine, const struct plan_step *step, uint64_t *words)
{
    const struct term *term = step_terms(machine->plan, step);
    for (unsigned i = 0; i < api_functions[step->function].param_count; i++) {
        bool has_parts = term->kind == TERM_LIST || term->kind == TERM_STRUCT;
        words[i] = has_parts ? lay_out(machine, term) : value_of(machine, term);
        for (uint32_t part = 1; term->kind == TERM_ANSWER && part <= term->size; part++)
            ((uintptr_t *)machine->answer)[term[part].number] = 0;
        term = term_next(term);
    }
    if (step->function == FN_clCreateBuffer || step->function == FN_clCreateBufferWithProperties)
        treat_new_buffer(machine, step, words);
    if (machine->platform_name)
        retarget_arguments(machine, step, words);
}

static void call(struct machine *machine, uint32_t id)
{
    const struct plan_step *step = &machine->plan->steps.items[id];
    const struct api_function *function = &api_functions[step->function];
    enum trace_arch arch = trace_header(machine->plan->trace)->arch;
    api_entry entry = step->callee ? (api_entry)(uintptr_t)machine->values[step->callee]
                                   : machine->entries[step->function];
    uint64_t words[API_MAX_PARAMS] = {0}, result = 0;
    take_arguments(machine, step, words);
    machine->outcome->calls += step->call != 0;
    machine->status = STATUS_CL_INVALID_OPERATION;
    if (entry) {
        fp_state_set(arch, step->fp);
        result = api_invokers[step->function](entry, words);
        fp_state_set(arch, fp_state_at_start(arch));
        if (function->result.type == TYPE_STATUS)
            machine->status = (int32_t)result;
    }
    machine->values[step->result] = result;
    if ((step->has_status && machine->status != step->status) || (step->expects_pointer && !result))
        note_difference(machine, id, machine->status);
    if (machine->outcome->first.step == id && status_comes_with_log(machine->status))
        take_build_log(machine, step->function == FN_clLinkProgram ? result : words[0]);
    take_answers(machine, step);
    if (result && function->result.type == TYPE_CREATED && function->result.group == KIND_queue &&
        !machine->outcome->device[0])
        name_device(machine, result);
    while (machine->scratch.count)
        free(machine->scratch.items[--machine->scratch.count]);
}

struct filling {
    struct region region;
    uint64_t position;
};

static void fill(void *state, const uint8_t *bytes, size_t size)
{
    struct filling *filling = state;
    for (size_t done = 0, run; done < size; done += run) {
        run = size - done;
        uintptr_t to = region_run(&filling->region, filling->position + done, &run);
        memcpy((void *)to, bytes + done, run);
    }
    filling->position += size;
}

static void move_data(struct machine *machine, uint32_t id)
{
    const struct plan_step *step = &machine->plan->steps.items[id];
    const struct term *terms = step_terms(machine->plan, step);
    /* The map or allocation failed, which has been noted. */
    if (!machine->values[terms[0].variable])
        return;
    struct region region = {value_of(machine, terms),     value_of(machine, terms + 1),
                            value_of(machine, terms + 2), value_of(machine, terms + 3),
                            value_of(machine, terms + 4), value_of(machine, terms + 5)};
    if (step->kind == STEP_CHECK) {
        machine->outcome->checks++;
        if (region_hash(&region) != step->hash)
            note_difference(machine, id, 0);
    } else if (step->kind == STEP_ZERO) {
        for (uint64_t row = 0; region.row_size && row < region_row_count(&region); row++)
            memset((void *)region_row(&region, row), 0, (size_t)region.row_size);
    } else if (!trace_read_blob(machine->plan->trace, step->hash, region_size(&region), fill,
                                &(struct filling){.region = region})) {
        machine_give_up(machine, "the data of call %" PRIu64 " is damaged; record it again",
                        step->call);
    }
}

static void allocate_block(struct machine *machine, const struct plan_step *step)
{
    uint64_t size = step_terms(machine->plan, step)->number;
    void *block = size <= PTRDIFF_MAX ? machine_allocate((size_t)size) : NULL;
    if (!block)
        machine_give_up(machine, "call %" PRIu64 " needs %" PRIu64 " bytes, more than are free",
                        step->call, size);
    machine->values[step->result] = (uintptr_t)block;
}

void machine_run(struct machine *machine, const step_list *steps)
{
    const struct plan *plan = machine->plan;
    machine->values = allocate(plan->variables.count, sizeof *machine->values);
    machine->answer = allocate(plan->answer_size, 1);
    for (size_t i = 0; i < steps->count; i++) {
        const struct plan_step *step = &plan->steps.items[steps->items[i]];
        __atomic_store_n(&machine->outcome->reached, i, __ATOMIC_RELAXED);
        if (step->kind == STEP_CALL)
            call(machine, steps->items[i]);
        else if (step->kind == STEP_ALLOCATE)
            allocate_block(machine, step);
        else if (step->kind == STEP_FREE)
            free((void *)(uintptr_t)value_of(machine, step_terms(plan, step)));
        else
            move_data(machine, steps->items[i]);
    }
    machine->outcome->is_complete = true;
}
