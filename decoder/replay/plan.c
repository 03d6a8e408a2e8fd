#include "decoder/replay/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decoder/model/constants.h"
#include "decoder/model/ending.h"
#include "decoder/output/location.h"
#include "decoder/replay/builder.h"
#include "decoder/replay/fp_state.h"

enum { SMALLEST_ANSWER_SIZE = 1 << 20 };

struct reading {
    struct builder builder;
    struct ending ending;
    struct word_map driver_threads;
    bool is_over; /* the program went on after a crash, which replay cannot */
};

static struct open_call *open_call_of(const struct builder *builder, const struct call *call)
{
    for (size_t i = builder->open.count; i-- > 0;) {
        if (builder->open.items[i].call == call)
            return &builder->open.items[i];
    }
    return NULL;
}

/* What a driver calls while it serves a call, it will call again by itself. */
static bool is_programs_call(const struct call *call)
{
    return call && !call_is_callback(call) && (!call->parent || call_is_callback(call->parent));
}

static void enter(struct builder *builder, const struct call *call)
{
    if (!call_is_callback(call) && !is_programs_call(call))
        return;
    order_enter(builder, call);
    if (!call_is_callback(call))
        *VECTOR_PUSH(builder->open) = (struct open_call){.call = call,
                                                         .position = builder_next_position(builder),
                                                         .calls = builder->calls,
                                                         .movers = builder->movers};
}

static void set_place(struct failure *failure, const struct call *call)
{
    while (call && !is_programs_call(call))
        call = call->parent;
    if (call && call->function->id != FN_UNKNOWN) {
        failure->function = &api_functions[call->function->id];
        failure->call = call->index;
    }
}

static void take_fault(struct plan *plan, const struct event *fault)
{
    const struct field *fields = fault->note->fields;
    const struct module *module = trace_find_module(plan->trace, fields[FIELD_fault_pc].number);
    struct failure *failure = &plan->failure;
    failure->kind = FAILURE_SIGNAL;
    snprintf(failure->signal, sizeof failure->signal, "%s", fields[FIELD_fault_signal].text);
    snprintf(failure->module, sizeof failure->module, "%s", module ? base_name(module->path) : "");
    set_place(failure, fault->call);
}

static void end(struct reading *reading, const struct call *call)
{
    struct builder *builder = &reading->builder;
    struct plan *plan = builder->plan;
    if (call_is_callback(call))
        order_callback_ended(builder, call);
    struct open_call *found = open_call_of(builder, call);
    if (!found)
        return;
    struct open_call open = *found;
    *found = builder->open.items[--builder->open.count];
    if (call->outcome == CALL_END_LOST)
        return;
    enum trace_arch arch = trace_header(plan->trace)->arch;
    builder->fp =
        fp_state_forced(arch, fp_state_to_set(arch, call->fp_before), plan->origin.fp_forcing);
    calls_add(builder, &open);
    if (plan->longest_call_ns < call->duration_ns)
        plan->longest_call_ns = call->duration_ns;
    if (call->outcome == CALL_ABANDONED && reading->ending.fault.call == call) {
        take_fault(plan, &reading->ending.fault);
        reading->is_over = true;
    }
}

static void take_note(struct reading *reading, const struct event *event)
{
    struct builder *builder = &reading->builder;
    const struct field *fields = event->note->fields;
    struct open_call *open = open_call_of(builder, event->call);
    struct datum datum = {fields[FIELD_host_data_address].number,
                          fields[FIELD_host_data_size].number, fields[FIELD_host_data_hash].number};
    builder->plan->read_backs += event->note->kind == NOTE_read_back;
    if (event->note->kind == NOTE_host_data && open)
        open->stored = datum;
    else if (event->note->kind == NOTE_read_back)
        host_memory_read_back(builder, open, datum);
    else if (event->note->kind == NOTE_injected && open)
        open->is_injected = true;
    else if (event->note->kind == NOTE_thread_start)
        word_map_set(&reading->driver_threads, fields[FIELD_thread_start_new_thread].number, 1);
    else if (event->note->kind == NOTE_untraced)
        builder_limit(builder, "calls through untraced function pointers are missing", event->call);
}

static void observe(struct reading *reading, const struct event *event)
{
    if (reading->is_over) {
        if (event->kind == EVENT_ENTER && is_programs_call(event->call))
            builder_limit(&reading->builder,
                          "calls after the crash that the program caught are left out",
                          event->call);
        return;
    }
    if (event->kind == EVENT_ENTER)
        enter(&reading->builder, event->call);
    else if (event->kind == EVENT_END)
        end(reading, event->call);
    else if (event->kind == EVENT_NOTE)
        take_note(reading, event);
    else if (event->kind == EVENT_GAP)
        builder_limit(&reading->builder, "the trace has lost calls, which are missing", NULL);
    ending_observe(&reading->ending, event);
}

static bool is_crash(const char *signal)
{
    static const char *const crashes[] = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT"};
    for (size_t i = 0; signal && i < COUNT_OF(crashes); i++) {
        if (strcmp(signal, crashes[i]) == 0)
            return true;
    }
    return false;
}

static void find_failure(struct reading *reading, struct plan *plan)
{
    const struct ending *ending = &reading->ending;
    const struct event *fault = &ending->fault;
    struct failure *failure = &plan->failure;
    if (fault->note) {
        plan->crashed_outside = fault->call
                                    ? call_is_callback(fault->call)
                                    : !word_map_get(&reading->driver_threads, fault->thread);
        if (!plan->crashed_outside)
            take_fault(plan, fault);
    } else if (ending->exit.call && !call_is_callback(ending->exit.call)) {
        failure->kind = FAILURE_EXIT;
        failure->status = (uint8_t)ending->exit.note->fields[FIELD_exit_status].number;
        set_place(failure, ending->exit.call);
    } else if (ending->unfinished.count && is_crash(ending->signal)) {
        failure->kind = FAILURE_SIGNAL;
        snprintf(failure->signal, sizeof failure->signal, "%s", ending->signal);
    } else if (ending->unfinished.count && ending->how != ENDED_BY_EXIT) {
        failure->kind = FAILURE_HANG;
        set_place(failure, ending->unfinished.items[0]);
    }
}

/* A kernel's crash comes when it will, so there has to be something to wait in. */
static void finish_queues(struct builder *builder)
{
    const struct plan *plan = builder->plan;
    for (uint32_t id = 1; id < plan->variables.count; id++) {
        if (!builder_is_of_kind(builder, id, KIND_queue) || !plan->variables.items[id].defined_by ||
            known(builder, id)->references <= 0)
            continue;
        builder_add_term(builder, variable_term(id, 0));
        uint32_t step = builder_add_call(builder, FN_clFinish, builder_next_position(builder));
        builder_step(builder, step)->is_attendant = true;
    }
}

struct positioned {
    uint64_t position;
    uint32_t step;
};

static int compare_positions(const void *left, const void *right)
{
    const struct positioned *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return a->step < b->step ? -1 : 1;
}

static void put_in_order(struct builder *builder)
{
    struct plan *plan = builder->plan;
    struct positioned *sorted = allocate(plan->steps.count, sizeof *sorted);
    size_t count = 0;
    for (uint32_t id = 1; id < plan->steps.count; id++) {
        const struct plan_step *step = &plan->steps.items[id];
        /* Threads that an exit cut off could wait for ever. */
        if (!step->is_unreturned || plan->failure.kind != FAILURE_NONE)
            sorted[count++] = (struct positioned){step->position, id};
        else
            builder_limit(builder, "calls that never returned are left out", NULL);
    }
    qsort(sorted, count, sizeof *sorted, compare_positions);
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(plan->order) = sorted[i].step;
    free(sorted);
}

static void begin_reading(struct reading *reading, struct plan *plan)
{
    struct builder *builder = &reading->builder;
    builder->plan = plan;
    struct word_map *maps[] = {&builder->handles, &builder->sync_points, &builder->copies,
                               &builder->reads,   &builder->mappings,    &reading->driver_threads};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        word_map_init(maps[i]);
    /* Number 0 of each stands for none. */
    builder_add_variable(builder, VARIABLE_HANDLE, KIND_COUNT);
    builder_add_term(builder, number_term(0));
    builder_add_step(builder, (struct plan_step){.kind = STEP_NONE});
    *VECTOR_PUSH(builder->loans) = (struct loan){0};

    const struct trace_header *header = trace_header(plan->trace);
    if (header->pointer_size != sizeof(void *))
        builder_limit(builder,
                      "the program's pointers had another width, so some sizes may not fit", NULL);
    if (!fp_state_can_be_set(header->arch))
        builder_limit(builder, "another architecture's floating-point state cannot be set here",
                      NULL);
}

static void end_reading(struct reading *reading)
{
    struct builder *builder = &reading->builder;
    struct word_map *maps[] = {&builder->handles, &builder->sync_points, &builder->copies,
                               &builder->reads,   &builder->mappings,    &reading->driver_threads};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        word_map_free(maps[i]);
    for (size_t i = 0; i < builder->known.count; i++)
        free(builder->known.items[i].items.items);
    free(builder->known.items);
    free(builder->open.items);
    free(builder->loans.items);
    free(builder->shared.items);
    ending_free(&reading->ending);
}

bool plan_read(struct plan *plan, const char *path)
{
    *plan = (struct plan){.trace = trace_open(path, 0), .answer_size = SMALLEST_ANSWER_SIZE};
    if (!plan->trace)
        return false;
    struct reading reading = {0};
    begin_reading(&reading, plan);
    for (struct event event; trace_next(plan->trace, &event);) {
        origin_observe(&plan->origin, plan->trace, &event);
        observe(&reading, &event);
    }
    ending_conclude(&reading.ending, plan->trace);
    if (!reading.is_over)
        find_failure(&reading, plan);
    if (plan->failure.kind == FAILURE_SIGNAL && !plan->failure.function)
        finish_queues(&reading.builder);
    put_in_order(&reading.builder);
    gates_open_in_time(&reading.builder);
    end_reading(&reading);
    return true;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->copies.count; i++)
        free(plan->copies.items[i]);
    free(plan->copies.items);
    free(plan->variables.items);
    free(plan->steps.items);
    free(plan->terms.items);
    free(plan->needs.items);
    free(plan->order.items);
    free(plan->limitations.items);
    origin_free(&plan->origin);
    trace_close(plan->trace);
}

bool status_comes_with_log(int32_t status)
{
    return status == STATUS_CL_BUILD_PROGRAM_FAILURE ||
           status == STATUS_CL_COMPILE_PROGRAM_FAILURE || status == STATUS_CL_LINK_PROGRAM_FAILURE;
}

size_t plan_count(const struct plan *plan, const step_list *steps, enum step_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < steps->count; i++)
        count += plan->steps.items[steps->items[i]].kind == kind;
    return count;
}

/* Later errors mostly follow from the first, and programs probe with queries that may fail. */
uint32_t plan_first_error(const struct plan *plan, const step_list *steps)
{
    uint32_t query = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const struct plan_step *step = &plan->steps.items[steps->items[i]];
        if (!step->has_status || step->status == 0)
            continue;
        if (!step->is_query)
            return steps->items[i];
        query = steps->items[i];
    }
    return query;
}

void write_limitations(struct writer *out, const struct plan *plan, const char *prefix)
{
    for (size_t i = 0; i < plan->limitations.count; i++) {
        const struct limitation *limitation = &plan->limitations.items[i];
        write_format(out, "%s%s", prefix, limitation->what);
        if (limitation->function) {
            write_format(out, " (call %" PRIu64 ", ", limitation->first_call);
            write_escaped_text(out, limitation->function);
            if (limitation->count > 1)
                write_format(out, ", and %" PRIu64 " more", limitation->count - 1);
            write_char(out, ')');
        }
        write_char(out, '\n');
    }
    if (plan->crashed_outside)
        write_format(out, "%sthe program crashed in its own code, which is not replayed\n", prefix);
}
