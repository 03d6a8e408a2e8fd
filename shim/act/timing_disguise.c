/* Turns profiling on in each queue, and gives the program the answers that it would have had
 * without: about queue properties, profiling times and reference counts. */
#include "cltrace/notes.h"
#include "shim/act/act.h"
#include "shim/act/timing_queues.h"
#include "shim/opencl.h"
#include "shim/record/peek.h"

/* All the clGet*Info functions here have this form, and all that create queues have their
 * properties in one place. */
enum { OBJECT, NAME, ROOM, ANSWER, ANSWER_SIZE };
enum { PROPERTIES = ARG_clCreateCommandQueue_properties };

static const uint64_t profiling = CL_QUEUE_PROFILING_ENABLE;

static void *pointer_at(const struct call *call, unsigned position)
{
    return (void *)(uintptr_t)call->words[position];
}

static void proceed_with(struct call *call, unsigned position, uint64_t word)
{
    uint64_t programs = call->words[position];
    call->words[position] = word;
    call_proceed(call);
    call->words[position] = programs;
}

/* Outputs need not be aligned. */
static void hide_profiling_in(void *properties)
{
    uint64_t bits;
    __builtin_memcpy(&bits, properties, sizeof bits);
    bits &= ~profiling;
    __builtin_memcpy(properties, &bits, sizeof bits);
}

/* False if it is unreadable, or leaves no room for another property. */
static bool read_list(const struct call *call, struct queue_list *list)
{
    uintptr_t next = (uintptr_t)call->words[PROPERTIES];
    for (; next && list->length < QUEUE_LIST_ROOM - 2; next += sizeof *list->words) {
        uint64_t *word = &list->words[list->length++];
        if (!peek_number(call->thread, next, sizeof *word, word))
            return false;
        if (*word == 0 && list->length % 2 == 1)
            return true;
    }
    return !next;
}

/* Adds the property to a list without it, whose unused words are 0. */
static uint64_t *bits_in(struct queue_list *list)
{
    uint64_t *key = list->words;
    while (*key && *key != CL_QUEUE_PROPERTIES)
        key += 2;
    *key = CL_QUEUE_PROPERTIES;
    return key + 1;
}

/* False if the device would not have it, and the queue was made as the program asked. */
static bool create_with_profiling(struct call *call, uint64_t properties)
{
    uint32_t later_acts = call->pending_acts;
    proceed_with(call, PROPERTIES, properties);
    if (call_status(call) != CL_INVALID_QUEUE_PROPERTIES)
        return true;
    call->pending_acts = later_acts;
    call_proceed(call);
    return false;
}

static void create_queue(struct call *call)
{
    bool has_list = call->function->id != FN_clCreateCommandQueue;
    struct queue_list programs = {0}, changed = {0};
    bool is_readable = !has_list || read_list(call, &programs);
    if (is_readable)
        changed = programs;
    uint64_t *bits = bits_in(&changed);
    if (!has_list)
        *bits = call->words[PROPERTIES];
    bool adds = is_readable && !(*bits & (profiling | CL_QUEUE_ON_DEVICE));
    *bits |= profiling;
    if (adds)
        adds = create_with_profiling(call, has_list ? WORD_OF(changed.words) : *bits);
    else
        call_proceed(call);

    struct timed_queue *queue = call->result ? timed_queue_get(call, call->result) : NULL;
    if (!queue)
        return;
    queue->library = library_of(call);
    queue->references = 1;
    queue->hides_profiling = adds;
    queue->is_out_of_order = *bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->list_was_changed = adds && has_list;
    queue->programs_list = programs;
}

static void set_queue_property(struct call *call)
{
    enum { BITS = ARG_clSetCommandQueueProperty_properties };
    struct timed_queue *queue = timed_queue_find(call->words[OBJECT]);
    uint64_t bits = call->words[BITS];
    bool enables = call->words[ARG_clSetCommandQueueProperty_enable];
    proceed_with(call, BITS, queue && !enables ? bits & ~profiling : bits);
    if (!queue || call_status(call) != CL_SUCCESS)
        return;
    void *old = pointer_at(call, ARG_clSetCommandQueueProperty_old_properties);
    if (old && queue->hides_profiling)
        hide_profiling_in(old);
    if (bits & profiling)
        queue->hides_profiling = !enables;
    if (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        queue->is_out_of_order = enables;
}

/* Drivers differ on whether an empty list reads back as one word or none, so a spare queue shows.
 */
static size_t size_of_empty_list(const struct call *call)
{
    struct library *library = library_of(call);
    uintptr_t context = 0, device = 0;
    const uint64_t queue = call->words[OBJECT], empty = 0;
    size_t size = sizeof empty;
    (void)LIBRARY_STATUS(library, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof context,
                         WORD_OF(&context), 0);
    (void)LIBRARY_STATUS(library, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device,
                         WORD_OF(&device), 0);
    uint64_t spare = library_call(library, FN_clCreateCommandQueueWithProperties,
                                  (const uint64_t[]){context, device, WORD_OF(&empty), 0}, 0);
    if (spare) {
        (void)LIBRARY_STATUS(library, clGetCommandQueueInfo, spare, CL_QUEUE_PROPERTIES_ARRAY, 0, 0,
                             WORD_OF(&size));
        (void)LIBRARY_STATUS(library, clReleaseCommandQueue, spare);
    }
    return size ? sizeof empty : 0;
}

static void answer_with_list(struct call *call, const struct queue_list *list)
{
    /* The driver still says whether it knows the question. */
    size_t size = list->length * sizeof *list->words, drivers_size;
    uint64_t *programs_words = call->words;
    uint64_t words[] = {call->words[OBJECT], call->words[NAME], 0, 0, WORD_OF(&drivers_size)};
    call->words = words;
    call_proceed(call);
    call->words = programs_words;
    if (call_status(call) != CL_SUCCESS)
        return;
    if (list->length == 1)
        size = size_of_empty_list(call);
    if (call->words[ANSWER] && call->words[ROOM] < size) {
        call_fail(call, CL_INVALID_VALUE);
        return;
    }
    if (call->words[ANSWER])
        peek_copy(pointer_at(call, ANSWER), (uintptr_t)list->words, size);
    if (call->words[ANSWER_SIZE])
        __builtin_memcpy(pointer_at(call, ANSWER_SIZE), &size, sizeof size);
}

static bool has_answered(const struct call *call, uint32_t name)
{
    return call->words[NAME] == name && call->words[ANSWER] && call_status(call) == CL_SUCCESS;
}

/* What is left afterwards is unfinished, so the driver would be holding it in any case. */
static void let_go_before_a_count(const struct call *call)
{
    uint64_t name = call->words[NAME];
    bool counts = name == CL_EVENT_REFERENCE_COUNT || name == CL_QUEUE_REFERENCE_COUNT ||
                  name == CL_CONTEXT_REFERENCE_COUNT || name == CL_MEM_REFERENCE_COUNT ||
                  name == CL_KERNEL_REFERENCE_COUNT;
    if (counts && call_may_sweep(call))
        timed_queues_sweep(NULL, SWEEP_FULLY);
}

static void ask_about_object(struct call *call)
{
    let_go_before_a_count(call);
    call_proceed(call);
}

static void ask_about_queue(struct call *call)
{
    const struct timed_queue *queue = timed_queue_find(call->words[OBJECT]);
    if (queue && queue->list_was_changed && call->words[NAME] == CL_QUEUE_PROPERTIES_ARRAY)
        answer_with_list(call, &queue->programs_list);
    else
        ask_about_object(call);
    if (queue && queue->hides_profiling && has_answered(call, CL_QUEUE_PROPERTIES))
        hide_profiling_in(pointer_at(call, ANSWER));
}

static const struct timed_queue *queue_behind_event(const struct call *call)
{
    return timed_queue_find(queue_of_event(library_of(call), call->words[OBJECT]));
}

static void ask_about_event(struct call *call)
{
    ask_about_object(call);
    const struct timed_queue *queue =
        has_answered(call, CL_EVENT_REFERENCE_COUNT) ? queue_behind_event(call) : NULL;
    if (queue && timed_queue_holds(queue, call->words[OBJECT])) {
        cl_uint count = (cl_uint)peek_word((uintptr_t)call->words[ANSWER], sizeof count) - 1;
        __builtin_memcpy(pointer_at(call, ANSWER), &count, sizeof count);
    }
}

/* Such a driver pays no heed to the queue's properties. */
static bool has_made_up_times(const struct call *call)
{
    cl_ulong start = 0;
    return LIBRARY_STATUS(library_of(call), clGetEventProfilingInfo, call->words[OBJECT],
                          CL_PROFILING_COMMAND_START, sizeof start, WORD_OF(&start),
                          0) == CL_SUCCESS &&
           start < EARLIEST_REAL_START_NS;
}

static void ask_for_times(struct call *call)
{
    const struct timed_queue *queue = queue_behind_event(call);
    if (queue && queue->hides_profiling && !has_made_up_times(call))
        call_fail(call, CL_PROFILING_INFO_NOT_AVAILABLE);
    else
        call_proceed(call);
}

static void (*const disguises[FN_COUNT])(struct call *call) = {
    [FN_clCreateCommandQueue] = create_queue,
    [FN_clCreateCommandQueueWithProperties] = create_queue,
    [FN_clCreateCommandQueueWithPropertiesKHR] = create_queue,
    [FN_clSetCommandQueueProperty] = set_queue_property,
    [FN_clGetCommandQueueInfo] = ask_about_queue,
    [FN_clGetEventInfo] = ask_about_event,
    [FN_clGetEventProfilingInfo] = ask_for_times,
    [FN_clGetContextInfo] = ask_about_object,
    [FN_clGetMemObjectInfo] = ask_about_object,
    [FN_clGetKernelInfo] = ask_about_object,
};

static bool could_tell(const struct api_function *function)
{
    return disguises[function->id];
}

static void disguise(struct call *call)
{
    disguises[call->function->id](call);
}

const struct act act_timing_disguise = {timing_is_on, could_tell, disguise};
