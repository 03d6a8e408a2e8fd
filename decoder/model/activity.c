#include "decoder/model/activity.h"

#include "decoder/model/command_work.h"
#include "decoder/model/pending_commands.h"
#include "decoder/read/word_map.h"
#include "decoder/support/map.h"

enum { MAX_REGION_DEPTH = 64, LONGEST_NAME = 1024 };

struct name {
    UT_hash_handle hh;
    char text[];
};

struct kept_chain {
    struct region_chain chain;
    UT_hash_handle hh;
};

struct open_region {
    struct named_region region;
    const struct region_chain *chain;
};

struct active_thread {
    uint32_t number;
    VECTOR(struct open_region) regions;
    uint64_t unlisted_regions; /* past the greatest depth */
    /* The command that its open call has enqueued. */
    uint64_t enqueue_call, command_number, mapped_bytes;
    UT_hash_handle hh;
};

struct activity {
    struct activity_listener listener;
    struct pending_commands pending;
    struct device_memory memory;
    struct name *names;
    struct kept_chain *chains;
    struct word_map kernel_names; /* by the kernel's address */
    bool has_noted_names;
    struct active_thread *threads;
    uint64_t now_ns;
};

static const char unknown_kernel[] = "(unknown)";

static const char *keep_name(struct activity *activity, const char *text)
{
    size_t length = strnlen(text, LONGEST_NAME);
    struct name *name;
    HASH_FIND(hh, activity->names, text, length, name);
    if (!name) {
        name = allocate(1, sizeof *name + length + 1);
        memcpy(name->text, text, length);
        HASH_ADD(hh, activity->names, text, length, name);
    }
    return name->text;
}

static void name_kernel(struct activity *activity, uint64_t kernel, const char *name)
{
    name = name && *name ? keep_name(activity, name) : unknown_kernel;
    word_map_set(&activity->kernel_names, kernel, (uintptr_t)name);
}

static const char *kernel_name(const struct activity *activity, uint64_t kernel)
{
    const char *name = (const char *)(uintptr_t)word_map_get(&activity->kernel_names, kernel);
    return name ? name : unknown_kernel;
}

static struct active_thread *find_thread(const struct activity *activity, uint32_t number)
{
    struct active_thread *thread;
    HASH_FIND(hh, activity->threads, &number, sizeof number, thread);
    return thread;
}

static struct active_thread *thread_numbered(struct activity *activity, uint32_t number)
{
    struct active_thread *thread = find_thread(activity, number);
    if (!thread) {
        thread = allocate(1, sizeof *thread);
        thread->number = number;
        HASH_ADD(hh, activity->threads, number, sizeof number, thread);
    }
    return thread;
}

static const struct region_chain *open_chain(const struct active_thread *thread)
{
    return thread->regions.count ? thread->regions.items[thread->regions.count - 1].chain : NULL;
}

/* Chains are kept, since a command is told after its regions have ended. `name` is a kept one. */
static const struct region_chain *extend_chain(struct activity *activity,
                                               const struct region_chain *outer, const char *name)
{
    for (const struct region_chain *link = outer; link; link = link->outer)
        if (link->name == name)
            return outer;
    struct region_chain chain;
    memset(&chain, 0, sizeof chain); /* all of a key's bytes count */
    chain.name = name;
    chain.outer = outer;
    struct kept_chain *kept;
    HASH_FIND(hh, activity->chains, &chain, sizeof chain, kept);
    if (!kept) {
        kept = allocate(1, sizeof *kept);
        kept->chain = chain;
        HASH_ADD(hh, activity->chains, chain, sizeof chain, kept);
    }
    return &kept->chain;
}

static void begin_region(struct activity *activity, struct active_thread *thread, const char *name)
{
    unsigned depth = (unsigned)thread->regions.count;
    if (depth == MAX_REGION_DEPTH) {
        thread->unlisted_regions++;
        return;
    }
    name = keep_name(activity, *name ? name : "(unnamed)");
    const struct region_chain *chain = extend_chain(activity, open_chain(thread), name);
    *VECTOR_PUSH(thread->regions) = (struct open_region){
        {.name = name, .thread = thread->number, .depth = depth, .start_ns = activity->now_ns},
        chain};
}

static void end_region(struct activity *activity, struct active_thread *thread, bool is_unfinished)
{
    if (thread->unlisted_regions > 0 && !is_unfinished) {
        thread->unlisted_regions--;
    } else if (thread->regions.count > 0) {
        struct named_region *region = &thread->regions.items[--thread->regions.count].region;
        region->end_ns = activity->now_ns;
        region->is_unfinished = is_unfinished;
        if (activity->listener.region)
            activity->listener.region(activity->listener.state, region);
    }
}

static void end_thread(struct activity *activity, struct active_thread *thread)
{
    if (!thread)
        return;
    while (thread->regions.count > 0)
        end_region(activity, thread, true);
    HASH_DEL(activity->threads, thread);
    free(thread->regions.items);
    free(thread);
}

static void add_command(struct activity *activity, const struct event *event)
{
    const struct call *call = event->call;
    if (!call || call_is_callback(call) || !activity->listener.command)
        return;
    struct active_thread *thread = thread_numbered(activity, event->thread);
    struct device_command command = {.function = call->function,
                                     .call = call->index,
                                     .site = call->site,
                                     .thread = call->thread,
                                     .enqueue_ns = call->start_ns,
                                     .regions = open_chain(thread)};
    command_describe_work(&command, call, &activity->memory);
    if (command.kind == COMMAND_KERNEL)
        command.kernel = kernel_name(activity, call->args[ARG_clEnqueueTask_kernel].word);
    thread->enqueue_call = call->index;
    thread->command_number = event->note->fields[FIELD_command_command].number;
    thread->mapped_bytes = command.kind == COMMAND_MAP ? command.bytes : 0;
    pending_add(&activity->pending, event->note, &command);
}

static void end_enqueue(struct activity *activity, const struct event *event)
{
    const struct active_thread *thread = find_thread(activity, event->thread);
    if (!thread || thread->enqueue_call != event->call->index)
        return;
    if (thread->mapped_bytes)
        device_memory_map(&activity->memory, call_mapped_address(event->call),
                          thread->mapped_bytes);
    pending_enqueued(&activity->pending, thread->command_number, event);
}

static void observe_note(struct activity *activity, const struct event *event)
{
    const struct field *fields = event->note->fields;
    switch (event->note->kind) {
    case NOTE_command:
        add_command(activity, event);
        break;
    case NOTE_command_times:
    case NOTE_command_untimed:
        pending_conclude(&activity->pending, event);
        break;
    case NOTE_kernel_name:
        activity->has_noted_names = true;
        name_kernel(activity, fields[FIELD_kernel_name_kernel].number,
                    fields[FIELD_kernel_name_name].text);
        break;
    case NOTE_region_begin:
        begin_region(activity, thread_numbered(activity, event->thread),
                     fields[FIELD_region_begin_name].text);
        break;
    case NOTE_region_end:
        end_region(activity, thread_numbered(activity, event->thread), false);
        break;
    case NOTE_thread_end:
        end_thread(activity, find_thread(activity, event->thread));
        break;
    default:
        break;
    }
}

/* Only device timing notes these kernels' names. Others may have had their addresses before. */
static void forget_kernel_names(struct activity *activity, const struct call *call)
{
    enum { KERNELS = ARG_clCreateKernelsInProgram_kernels };
    for (size_t i = 0; !activity->has_noted_names && i < call_element_count(call, KERNELS); i++)
        name_kernel(activity, call_element(call, KERNELS, i), NULL);
}

static void observe_success(struct activity *activity, const struct event *event)
{
    const struct call *call = event->call;
    if (call->function->id == FN_clCreateKernel)
        name_kernel(activity, call->result.word,
                    arg_text(&call->args[ARG_clCreateKernel_kernel_name]));
    else if (call->function->id == FN_clCloneKernel)
        name_kernel(activity, call->result.word, kernel_name(activity, call->args[0].word));
    else if (call->function->id == FN_clCreateKernelsInProgram)
        forget_kernel_names(activity, call);
    else if (call->function->traits & ENQUEUES)
        end_enqueue(activity, event);
    device_memory_return(&activity->memory, call);
    pending_observe_call(&activity->pending, event);
}

struct activity *activity_open(struct activity_listener listener)
{
    struct activity *activity = allocate(1, sizeof *activity);
    activity->listener = listener;
    activity->pending.listener = &activity->listener;
    word_map_init(&activity->kernel_names);
    return activity;
}

void activity_observe(struct activity *activity, const struct event *event)
{
    const struct call *call = event->call;
    uint64_t live_bytes = activity->memory.live_bytes;
    if (event->time_ns > activity->now_ns)
        activity->now_ns = event->time_ns;
    if (event->kind == EVENT_ENTER) {
        if (call_is_callback(call))
            pending_observe_call(&activity->pending, event);
        else
            device_memory_enter(&activity->memory, call);
    } else if (event->kind == EVENT_END) {
        if (call->outcome == CALL_RETURNED && !call_failed(call) && !call_is_callback(call))
            observe_success(activity, event);
    } else if (event->kind == EVENT_NOTE) {
        observe_note(activity, event);
    } else if (event->kind == EVENT_GAP && event->gap.cause != GAP_PAUSED) {
        end_thread(activity, find_thread(activity, event->thread));
    }
    if (activity->memory.live_bytes != live_bytes && activity->listener.memory)
        activity->listener.memory(activity->listener.state, event->time_ns,
                                  activity->memory.live_bytes);
}

const char *activity_kernel_of(const struct activity *activity, const struct call *call)
{
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        const struct arg *arg = &call->args[i];
        if (param->form == FORM_VALUE && param->type == TYPE_HANDLE &&
            arg->handle.kind == KIND_kernel) {
            const char *name = kernel_name(activity, arg->word);
            return name == unknown_kernel ? NULL : name;
        }
    }
    return NULL;
}

void activity_close(struct activity *activity)
{
    pending_finish(&activity->pending);
    struct active_thread *thread, *next;
    HASH_ITER(hh, activity->threads, thread, next)
    end_thread(activity, thread);
    device_memory_free(&activity->memory);
    word_map_free(&activity->kernel_names);
    MAP_FREE(activity->names);
    MAP_FREE(activity->chains);
    free(activity);
}
