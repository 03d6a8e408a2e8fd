/* CLTRACE_CHECKSUMS: surveys what a kernel may write before its launch and once it has run. */
#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/act/checksums_memory.h"
#include "shim/act/checksums_objects.h"
#include "shim/act/checksums_order.h"
#include "shim/opencl.h"
#include "shim/record/note.h"

enum { QUEUE = ARG_clEnqueueTask_command_queue, KERNEL = ARG_clEnqueueTask_kernel };

/* An argument that is memory. */
struct operand {
    struct survey survey;
    struct memory memory;
    struct element element;
    const char *name;
    unsigned index;
    bool is_output;
};

struct launch {
    struct reader reader;
    struct arguments arguments;
    const char *kernel_name;
    const char *omission; /* why an output is left out */
    size_t count;
    struct operand operands[MAX_ARGUMENTS];
};

static void add_operand(struct launch *launch, unsigned index, const struct parameter *parameter)
{
    uint64_t word = launch->arguments.words[index];
    struct memory memory = launch->arguments.kinds[index] == ARGUMENT_MEM
                               ? memory_of_object(launch->reader.library, word)
                               : memory_at(word);
    bool is_output = !parameter->is_read_only && !memory.is_read_only;
    if (memory.size)
        launch->operands[launch->count++] =
            (struct operand){.memory = memory,
                             .element = memory.pixel_size ? memory.channel : parameter->element,
                             .name = parameter->name,
                             .index = index,
                             .is_output = is_output};
    else if (is_output)
        launch->omission = "an argument is not a buffer, an image or from clSVMAlloc";
}

static void find_operands(struct launch *launch, const struct signature *signature)
{
    static const struct parameter unknown;
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
        const struct parameter *parameter = signature ? &signature->parameters[i] : &unknown;
        if (launch->arguments.kinds[i] != ARGUMENT_OTHER && !parameter->is_value)
            add_operand(launch, i, parameter);
    }
}

static const char *survey_first(struct launch *launch, struct operand *operand)
{
    if (!survey_start(&operand->survey, operand->memory.size, operand->element))
        return "memory ran out";
    return reader_survey(&launch->reader, &operand->memory, &operand->survey);
}

static const char *survey_before(struct launch *launch, const struct call *call)
{
    /* A wait list stands before the event, and its length before that. */
    const uint64_t *wait_list = call->words + api_event_param(call->function) - 2;
    const char *obstacle = order_forbids_waiting(call);
    if (!obstacle && wait_list[0])
        obstacle = reader_catch_up(&launch->reader, wait_list[0], wait_list[1]);
    for (size_t i = 0; i < launch->count && !obstacle; i++) {
        if (launch->operands[i].is_output)
            obstacle = survey_first(launch, &launch->operands[i]);
    }
    return obstacle;
}

static const char *scanned_as(struct element element)
{
    if (!element.is_floating)
        return "";
    if (element.size == sizeof(cl_half))
        return "half";
    return element.size == sizeof(cl_float) ? "float" : "double";
}

static void note_checksum(const struct launch *launch, const struct operand *operand)
{
    const struct survey *survey = &operand->survey;
    bool has_added = survey->added.nans || survey->added.infinities;
    NOTE_WRITE(checksum, [FIELD_checksum_kernel] = field_text(launch->kernel_name),
               [FIELD_checksum_argument] = field_number(operand->index),
               [FIELD_checksum_name] = field_text(operand->name),
               [FIELD_checksum_size] = field_number(survey->size),
               [FIELD_checksum_hash] = field_number(survey->hash),
               [FIELD_checksum_hash_before] = field_number(survey->hash_before),
               [FIELD_checksum_changes] = field_number(survey->changes),
               [FIELD_checksum_scanned_as] = field_text(scanned_as(operand->element)),
               [FIELD_checksum_nans] = field_number(survey->added.nans),
               [FIELD_checksum_infinities] = field_number(survey->added.infinities),
               [FIELD_checksum_first] = field_number(has_added ? survey->first_added : 0));
}

/* The kernel may only have passed on what it was given. */
static void note_suspects(struct launch *launch)
{
    for (struct operand *operand = launch->operands; operand < launch->operands + launch->count;
         operand++) {
        if (!operand->is_output && operand->element.is_floating && survey_first(launch, operand))
            return;
        survey_end(&operand->survey);
        struct oddities before = operand->survey.before;
        if (before.nans || before.infinities)
            NOTE_WRITE(not_finite_before,
                       [FIELD_not_finite_before_argument] = field_number(operand->index),
                       [FIELD_not_finite_before_name] = field_text(operand->name),
                       [FIELD_not_finite_before_nans] = field_number(before.nans),
                       [FIELD_not_finite_before_infinities] = field_number(before.infinities));
    }
}

static const char *survey_after(struct launch *launch)
{
    const char *obstacle = reader_catch_up(&launch->reader, 0, 0);
    bool has_added = false;
    for (size_t i = 0; i < launch->count && !obstacle; i++) {
        struct operand *operand = &launch->operands[i];
        if (!operand->is_output)
            continue;
        obstacle = reader_survey(&launch->reader, &operand->memory, &operand->survey);
        if (!obstacle)
            note_checksum(launch, operand);
        has_added |= operand->survey.added.nans || operand->survey.added.infinities;
    }
    if (has_added && !obstacle)
        note_suspects(launch);
    return obstacle ? obstacle : launch->omission;
}

static bool has_memory(const struct arguments *arguments)
{
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
        if (arguments->kinds[i] != ARGUMENT_OTHER)
            return true;
    }
    return false;
}

static void survey_around(struct launch *launch, struct call *call)
{
    launch->reader = (struct reader){.library = library_of(call), .queue = call->words[QUEUE]};
    /* A driver's thread may hold locks that its compiler needs. */
    const struct signature *signature =
        call->depth ? NULL
                    : objects_signature(library_of(call), call->words[QUEUE], call->words[KERNEL]);
    struct answer name = library_ask(library_of(call), FN_clGetKernelInfo, call->words[KERNEL], 0,
                                     CL_KERNEL_FUNCTION_NAME);
    launch->kernel_name = name.bytes;
    find_operands(launch, signature);
    const char *obstacle = survey_before(launch, call);
    call_proceed(call);
    if (call_status(call) == CL_SUCCESS && (obstacle || (obstacle = survey_after(launch))))
        NOTE_WRITE(unchecked, [FIELD_unchecked_kernel] = field_text(launch->kernel_name),
                   [FIELD_unchecked_reason] = field_text(obstacle));
    for (size_t i = 0; i < launch->count; i++)
        survey_end(&launch->operands[i].survey);
    reader_close(&launch->reader);
    answer_free(name);
}

static void check_launch(struct call *call)
{
    struct launch *launch = os_allocate(sizeof *launch);
    if (launch && objects_arguments(call->words[KERNEL], &launch->arguments) &&
        has_memory(&launch->arguments) &&
        is_of_same_driver(call->thread, call->words[QUEUE], call->words[KERNEL]))
        survey_around(launch, call);
    else
        call_proceed(call);
    if (launch)
        os_free(launch, sizeof *launch);
}

static bool launches(const struct api_function *function)
{
    return function->id == FN_clEnqueueNDRangeKernel || function->id == FN_clEnqueueTask;
}

const struct act act_checksums = {checksums_are_on, launches, check_launch};
