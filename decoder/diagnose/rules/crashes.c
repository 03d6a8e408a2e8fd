/* Faults in a driver that nothing recovered from: stack-overflow, host-memory-gone, kernel-fault,
 * and for the rest driver-crash. A fault in the program's own code is no finding. */
#include "decoder/diagnose/culprit.h"
#include "decoder/diagnose/likely_argument.h"

enum { BUFFERS_SHOWN = 8, PAGE_SIZE_AT_LEAST = 4096, NEAR_NULL = 1 << 30 };

struct crash {
    const struct fault *fault;
    const struct call *call; /* NULL on a driver's thread, and in its exit handlers */
    struct culprit culprit;
    const char *place;
    bool has_address;
    uint64_t address;
};

static struct finding *stack_overflow(struct diagnosis *diagnosis, const struct crash *crash)
{
    if (!fault_field(crash->fault, FIELD_fault_stack_exhausted)->number)
        return NULL;
    struct finding *finding =
        REPORT(diagnosis, stack_overflow, SEVERITY_ERROR, "The stack ran out in %s, %s.",
               words_culprit(diagnosis, &crash->culprit), crash->place);
    if (crash->fault->driver_thread)
        finding_fix(finding, "A kernel that runs on the CPU keeps its private arrays on that "
                             "stack. Make them smaller, or raise the limit with 'ulimit -s'.");
    else
        finding_fix(finding, "Call from a thread with a larger stack; a compiler needs megabytes. "
                             "Use pthread_attr_setstacksize, Java's -Xss, Python's "
                             "threading.stack_size, or 'ulimit -s' for the main thread.");
    return finding;
}

/* Another rule has found what is wrong with the call. */
static struct finding *known_cause(struct diagnosis *diagnosis, const struct crash *crash)
{
    const struct group *group =
        crash->call ? group_explaining(diagnosis, crash->call->index) : NULL;
    if (group)
        finding_evidence(group->finding, "The call crashed.");
    return group ? group->finding : NULL;
}

static struct finding *report_memory_gone(struct diagnosis *diagnosis, const struct crash *crash,
                                          struct call_mark user, struct host_range range)
{
    struct finding *finding = REPORT(
        diagnosis, host_memory_gone, SEVERITY_ERROR,
        "The host memory given to %s was gone, or too short, when the driver came to use it.",
        words_mark(diagnosis, user));
    finding_add_call(finding, user.index);
    finding_evidence(
        finding,
        "The fault is at byte %" PRIu64 " of the %" PRIu64 " at 0x%" PRIx64 ", passed from %s.",
        crash->address - range.start, range.size, range.start, words_site(diagnosis, user.site));
    return finding;
}

static struct finding *transfer_memory_gone(struct diagnosis *diagnosis, const struct crash *crash)
{
    const struct pending *command;
    for (struct pending_cursor cursor = {0};
         crash->has_address && (command = queues_next_pending(&diagnosis->state.queues, &cursor));)
        for (size_t i = 0; !command->is_launch && i < COUNT_OF(command->host); i++) {
            if (!host_range_holds(command->host[i], crash->address))
                continue;
            struct finding *finding =
                report_memory_gone(diagnosis, crash, command->call, command->host[i]);
            if (!command->blocks)
                finding_fix(finding, "The transfer does not block. Keep its memory until its event "
                                     "completes or clFinish returns, or make it blocking.");
            finding_fix(finding, "Check that the memory holds all the bytes that the call names.");
            return finding;
        }
    return NULL;
}

static struct finding *buffer_memory_gone(struct diagnosis *diagnosis, const struct crash *crash)
{
    const struct objects *objects = &diagnosis->state.objects;
    for (size_t i = 0; crash->has_address && i < objects->all.count; i++) {
        const struct object *buffer = objects->all.items[i];
        struct host_range range = {buffer->mem.host, buffer->mem.size};
        if (buffer->handle.kind != KIND_mem || !range.start ||
            !host_range_holds(range, crash->address))
            continue;
        struct finding *finding = report_memory_gone(diagnosis, crash, buffer->created, range);
        finding_fix(finding,
                    "%s has CL_MEM_USE_HOST_PTR. Keep its memory until it is released and its "
                    "commands have finished, or use CL_MEM_COPY_HOST_PTR.",
                    words_handle(diagnosis, buffer->handle));
        return finding;
    }
    return NULL;
}

static bool is_in_compiler(const struct crash *crash)
{
    return stack_mentions(&crash->culprit.stack, "LLVM") ||
           stack_mentions(&crash->culprit.stack, "llvm::") ||
           stack_mentions(&crash->culprit.stack, "clang");
}

static bool is_in_allocator(const struct crash *crash)
{
    return stack_mentions(&crash->culprit.stack, "malloc") ||
           stack_mentions(&crash->culprit.stack, "libc_free");
}

static bool is_failed_assertion(const struct crash *crash)
{
    return stack_mentions(&crash->culprit.stack, "__assert") && !is_in_allocator(crash);
}

static bool could_be_in_kernel(struct diagnosis *diagnosis, const struct crash *crash)
{
    if (is_in_compiler(crash))
        return false;
    if (!crash->call)
        return crash->fault->driver_thread;
    /* Some drivers run kernels on the thread that launches them or waits for them. */
    const struct roles *roles = roles_of(diagnosis->state.roles, crash->call);
    bool runs_commands = call_blocks(crash->call, roles) ||
                         crash->call->function->traits & ENQUEUES ||
                         crash->call->function->id == FN_clFlush;
    return runs_commands && !words_bad_pointer(diagnosis, crash->call);
}

static void show_launch(struct diagnosis *diagnosis, struct finding *finding,
                        const struct pending *launch)
{
    finding_add_call(finding, launch->call.index);
    finding_evidence(finding, "Pending: %s", words_pending(diagnosis, launch));
    if (launch->work_items)
        finding_evidence(finding, "  work-items: %" PRIu64, launch->work_items);
    const struct object *kernel = object_at(launch->kernel);
    for (size_t i = 0, shown = 0; kernel && i < kernel->kernel->args.count; i++) {
        const struct kernel_arg *arg = &kernel->kernel->args.items[i];
        const struct object *buffer = object_at(arg->object);
        if (buffer && buffer->handle.kind == KIND_mem && buffer->mem.size &&
            arg->set.index < launch->call.index && shown++ < BUFFERS_SHOWN)
            finding_evidence(finding, "  argument %zu: %s, %" PRIu64 " bytes", i,
                             words_handle(diagnosis, buffer->handle), buffer->mem.size);
    }
}

/* A CPU driver's code for a kernel usually bears the kernel's name. */
static bool is_named_in_fault(const struct crash *crash, const struct pending *launch)
{
    const struct object *kernel = object_at(launch->kernel);
    const struct module *module = crash->culprit.module;
    if (!kernel || !kernel->kernel->name || !module)
        return false;
    const char *name = kernel->kernel->name, *file = base_name(module->path);
    return strncmp(file, name, strlen(name)) == 0 && file[strlen(name)] == '.';
}

static const char *kernels_mistake(const struct fault *fault)
{
    if (fault_is_signal(fault, "SIGFPE"))
        return "divided an integer by zero";
    if (fault_is_signal(fault, "SIGILL") || fault_is_signal(fault, "SIGTRAP"))
        return "did something undefined, which the compiler turned into a trap";
    return "went outside its memory";
}

/* NULL is a valid buffer argument, so it is suspect only for a fault near address 0. */
static bool blame_buffer_argument(struct diagnosis *diagnosis, struct finding *finding,
                                  const struct crash *crash, const struct pending *launch)
{
    bool is_near_null = crash->has_address && crash->address < NEAR_NULL;
    const struct kernel_arg *arg;
    const char *argument = words_bufferless_argument(diagnosis, launch, is_near_null, &arg);
    if (!argument)
        return false;
    finding_extend(finding, " Its %s is %s.", argument, arg->is_null ? "NULL" : "no buffer");
    finding_add_call(finding, arg->set.index);
    finding_evidence(finding, "Set by %s", words_mark_and_site(diagnosis, arg->set));
    finding_fix(finding, "Give clSetKernelArg the address of a cl_mem%s.",
                arg->is_null ? " that was created successfully"
                             : ": not the cl_mem itself, nor a pointer to host memory");
    for (size_t i = 0; arg->is_null && i < diagnosis->groups.count; i++) {
        const struct group *group = diagnosis->groups.items[i];
        const struct api_function *function = group->first.function;
        if (group->is_cause && group->has_failed && group->first.index < arg->set.index &&
            function->result.type == TYPE_CREATED && function->result.group == KIND_mem)
            diagnosis->failure_before_crash = group;
    }
    return true;
}

static struct finding *kernel_fault(struct diagnosis *diagnosis, const struct crash *crash)
{
    if (!could_be_in_kernel(diagnosis, crash))
        return NULL;
    const struct pending *launch, *suspect = NULL, *last = NULL;
    size_t count = 0;
    for (struct pending_cursor cursor = {0};
         (launch = queues_next_pending(&diagnosis->state.queues, &cursor));) {
        if (!launch->is_launch || launch->start_ns > crash->fault->event.time_ns)
            continue;
        count++;
        last = launch;
        if (!suspect || (is_named_in_fault(crash, launch) && !is_named_in_fault(crash, suspect)))
            suspect = launch;
    }
    /* A driver's own check fails before the kernel runs, so only an argument can be to blame. */
    const struct kernel_arg *arg;
    if (!suspect ||
        (is_failed_assertion(crash) && !words_bufferless_argument(diagnosis, suspect, false, &arg)))
        return NULL;
    struct finding *finding =
        REPORT(diagnosis, kernel_fault, SEVERITY_ERROR,
               "The process faulted while %s, launched by %s, was pending.",
               words_kernel(diagnosis, suspect->kernel), words_mark(diagnosis, suspect->call));
    show_launch(diagnosis, finding, suspect);
    if (blame_buffer_argument(diagnosis, finding, crash, suspect))
        return finding;
    finding_extend(finding, " Most likely %s %s.",
                   count == 1 || is_named_in_fault(crash, suspect) ? "it" : "it or a later kernel",
                   kernels_mistake(crash->fault));
    if (last != suspect && !is_named_in_fault(crash, suspect))
        show_launch(diagnosis, finding, last);
    suspect_narrow_sizes(finding, suspect);
    finding_fix(finding, "Check the kernel's indices against the global size and the sizes of its "
                         "buffers, which are in bytes. Oclgrind can find the line.");
    if (count > 1)
        finding_fix(finding, "%zu launches were pending; a clFinish after each singles one out.",
                    count);
    return finding;
}

/* The output parameter whose memory holds the fault's address, or NULL. */
static const struct api_param *faulting_output(const struct crash *crash, uint64_t *offset)
{
    const struct call *call = crash->call;
    for (unsigned i = 0; call && crash->has_address && i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        bool is_counted = param->form == FORM_QUERY || param->form == FORM_OUT_ARRAY;
        if (!call->args[i].word || (!is_counted && param->form != FORM_OUT))
            continue;
        uint64_t size = param->form == FORM_QUERY
                            ? 1
                            : api_element_size(param->type, param->group, call->pointer_size);
        *offset = crash->address - call->args[i].word;
        if (*offset < size * (is_counted ? call->args[param->count].word : 1))
            return param;
    }
    return NULL;
}

static void show_crash_fix(struct diagnosis *diagnosis, struct finding *finding,
                           const struct crash *crash)
{
    const struct state *state = &diagnosis->state;
    const char *bad_pointer = crash->call ? words_bad_pointer(diagnosis, crash->call) : NULL;
    uint64_t output_offset = 0;
    const struct api_param *output = faulting_output(crash, &output_offset);
    struct host_range ranges[2] = {0};
    if (crash->call)
        host_ranges_of(crash->call, ranges);
    if (bad_pointer)
        finding_fix(finding, "Correct the call: %s.", bad_pointer);
    else if (crash->has_address && host_range_holds(ranges[0], crash->address))
        finding_fix(finding, "Correct the call: its host memory ends after %" PRIu64 " bytes.",
                    crash->address - ranges[0].start);
    else if (output)
        finding_fix(finding, "Correct the call: %s cannot be written at byte %" PRIu64 ".",
                    output->name, output_offset);
    else if (state_was_exiting(state, crash->fault->event.time_ns))
        finding_fix(finding, "Call clFinish and release every object before the program ends. If "
                             "it already does, report this to the driver's vendor.");
    else if (crash->culprit.is_loading ||
             (crash->call && crash->call->function->id == FN_clGetPlatformIDs))
        finding_fix(finding, "This driver cannot start, and takes every OpenCL program with it. "
                             "Reinstall it, or move its .icd file out of the vendors folder.");
    else if (is_in_allocator(crash))
        finding_fix(finding, "The heap was damaged earlier, perhaps by the program or by a kernel "
                             "that wrote past a buffer. Try AddressSanitizer or Valgrind.");
    else if (is_in_compiler(crash) || (crash->call && crash->call->function->traits & BUILDS))
        finding_fix(finding, "The driver's compiler failed. Try the build option -cl-opt-disable "
                             "or another version of the driver, and report it with this trace, "
                             "which holds the source.");
    else if (is_failed_assertion(crash))
        finding_fix(finding, "One of the driver's assertions failed. Its text on stderr, which "
                             "'cltrace run --stderr' keeps, often names a limit that was passed. "
                             "If not, report it to the driver's vendor, with this trace.");
    else
        finding_fix(finding, "Try another driver or version. If the program works there, report "
                             "the crash to this driver's vendor, with this trace.");
}

static struct finding *driver_crash(struct diagnosis *diagnosis, const struct crash *crash)
{
    const struct fault *fault = crash->fault;
    struct finding *finding;
    if (fault_field(fault, FIELD_fault_pc)->number < PAGE_SIZE_AT_LEAST) {
        finding = REPORT(diagnosis, driver_crash, SEVERITY_ERROR,
                         "A null function pointer was called %s. The driver probably lacks this "
                         "function.",
                         crash->place);
    } else {
        finding = REPORT(diagnosis, driver_crash, SEVERITY_ERROR, "%s %s with %s %s%s.",
                         words_culprit(diagnosis, &crash->culprit),
                         fault_is_signal(fault, "SIGABRT") ? "aborted" : "crashed",
                         fault_field(fault, FIELD_fault_signal)->text, crash->place,
                         crash->culprit.is_loading ? ", while it was being loaded" : "");
    }
    if (crash->call)
        show_call_evidence(diagnosis, finding, crash->call);
    else
        show_pending(diagnosis, finding, UINT64_MAX);
    show_crash_fix(diagnosis, finding, crash);
    return finding;
}

/* These give a driver or a kernel memory that it should not have, so they come before a crash
 * that nothing in the crashing call explains. */
static void blame_earlier_mistakes(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < diagnosis->findings.list.count; i++) {
        struct finding *finding = diagnosis->findings.list.items[i];
        if ((finding->kind == FINDING_use_after_release && finding->severity == SEVERITY_ERROR) ||
            finding->kind == FINDING_kernel_arg_race)
            blame_for_end(diagnosis, finding);
    }
}

static bool report(struct diagnosis *diagnosis, const struct fault *fault)
{
    static struct finding *(*const explanations[])(struct diagnosis *, const struct crash *) = {
        stack_overflow,     known_cause,  transfer_memory_gone,
        buffer_memory_gone, kernel_fault, driver_crash};
    bool is_sent = fault_field(fault, FIELD_fault_sent)->number;
    struct crash crash = {.fault = fault,
                          .call = fault->event.call,
                          .place = words_place(diagnosis, &fault->event),
                          .has_address = !is_sent && (fault_is_signal(fault, "SIGSEGV") ||
                                                      fault_is_signal(fault, "SIGBUS")),
                          .address = fault_field(fault, FIELD_fault_address)->number};
    culprit_find(&crash.culprit, diagnosis, &fault->event, FIELD_fault_stack);
    /* Another process sent it, or the program's watchdog did. */
    if (is_sent && (strcmp(fault_field(fault, FIELD_fault_code)->text, "SI_USER") == 0 ||
                    culprit_is_program(diagnosis, &crash.culprit, crash.call)))
        return false;

    struct finding *finding = NULL;
    for (size_t i = 0; !finding; i++)
        finding = explanations[i](diagnosis, &crash);
    finding->severity = SEVERITY_ERROR;
    show_fault(diagnosis, finding, fault, &crash.culprit);
    if (fault->fate == FAULT_CAUGHT) {
        finding_evidence(finding, "The program caught it and went on.");
    } else {
        blame_for_end(diagnosis, finding);
        show_stderr(diagnosis, finding);
        if (finding->kind == FINDING_driver_crash || finding->kind == FINDING_kernel_fault)
            blame_earlier_mistakes(diagnosis);
    }
    return true;
}

/* Faults after the first fatal one are its echoes on other threads. */
static void conclude(struct diagnosis *diagnosis, void *memory)
{
    (void)memory;
    const struct faults *faults = &diagnosis->state.faults;
    bool has_caught = false;
    for (size_t i = 0; i < faults->all.count; i++) {
        const struct fault *fault = faults->all.items[i];
        bool is_crash = fault_is_drivers(diagnosis, fault) && !fault_is_fp_trap(fault);
        if (fault->fate == FAULT_CAUGHT && is_crash && !has_caught)
            has_caught = report(diagnosis, fault);
        if (fault->fate != FAULT_FATAL)
            continue;
        if (is_crash)
            report(diagnosis, fault);
        if (diagnosis->end_is_explained)
            return;
    }
}

const struct rule crashes_rule = {.conclude = conclude};
