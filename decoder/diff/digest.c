#include "decoder/diff/digest.h"

#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/support/map.h"

enum { RECENT_FORMS = 256 };

_Static_assert(sizeof(struct form) == 64, "no padding, since forms are compared as bytes");

struct known_form {
    struct form form;
    UT_hash_handle hh;
};

struct thread {
    uint32_t number;
    uint32_t strand, callback_strand;
    const struct call *callback; /* the outermost open one */
    const struct call *faulted;
    struct crash crash;
    UT_hash_handle hh;
};

struct fp_summary {
    uint64_t state, control;
    uint8_t flags;
};

struct reading {
    struct digest *digest;
    struct interpreter *interpreter;
    struct thread *threads, *thread;
    VECTOR(uint32_t) objects[KIND_COUNT + 1]; /* by a handle's number */
    const struct form *recent[RECENT_FORMS];
    struct fp_summary fp;
};

static struct thread *find_thread(struct reading *reading, uint32_t number)
{
    if (reading->thread && reading->thread->number == number)
        return reading->thread;
    HASH_FIND(hh, reading->threads, &number, sizeof number, reading->thread);
    if (!reading->thread) {
        reading->thread = allocate(1, sizeof *reading->thread);
        *reading->thread = (struct thread){.number = number, .strand = NONE};
        HASH_ADD(hh, reading->threads, number, sizeof number, reading->thread);
    }
    return reading->thread;
}

static uint32_t find_object(struct reading *reading, struct handle handle)
{
    __auto_type known = &reading->objects[handle.kind < KIND_COUNT ? handle.kind : KIND_COUNT];
    while (known->count < handle.number) {
        *VECTOR_PUSH(*known) = (uint32_t)reading->digest->objects.count;
        *VECTOR_PUSH(reading->digest->objects) =
            (struct object){0, NONE, {handle.kind, (uint32_t)known->count}};
    }
    return known->items[handle.number - 1];
}

static const struct form *intern(struct reading *reading, const struct form *form)
{
    const struct form **recent = &reading->recent[mix(form->site, form->key) % RECENT_FORMS];
    if (*recent && !memcmp(*recent, form, sizeof *form))
        return *recent;
    struct known_form *known;
    HASH_FIND(hh, reading->digest->forms, form, sizeof *form, known);
    if (!known) {
        known = allocate(1, sizeof *known);
        known->form = *form;
        HASH_ADD(hh, reading->digest->forms, form, sizeof *form, known);
    }
    return *recent = &known->form;
}

static struct fp_summary summarise_fp(struct reading *reading, uint64_t state)
{
    enum trace_arch arch = reading->digest->arch;
    if (state != reading->fp.state)
        reading->fp = (struct fp_summary){state, fp_control_bits(arch, state),
                                          fp_raised(arch, state) & DEADLY_EXCEPTIONS};
    return reading->fp;
}

/* Whether a compiler may run inside the call, which the kernel cache decides. */
static bool may_compile(const struct api_function *function)
{
    return function->traits & BUILDS || function->id == FN_clGetProgramInfo;
}

static void take_fp(struct reading *reading, const struct call *call, struct form *form)
{
    struct fp_summary before = summarise_fp(reading, call->fp_before);
    form->control_before = form->control_after = before.control;
    if (call->outcome != CALL_RETURNED)
        return;
    struct fp_summary after = summarise_fp(reading, call->fp_after);
    form->control_after = after.control;
    form->flagged = after.flags;
    if (!may_compile(call->function))
        form->raised = after.flags & (uint8_t)~before.flags;
}

static uint32_t hash_fault(const struct note *fault)
{
    const struct field *signal = &fault->fields[FIELD_fault_signal];
    const struct field *code = &fault->fields[FIELD_fault_code];
    return (uint32_t)mix(trace_hash(signal->text, signal->size),
                         trace_hash(code->text, code->size));
}

static uint8_t query_flags(const struct call *call)
{
    const struct api_function *function = call->function;
    uint8_t flags = 0;
    if (function->id == FN_clGetPlatformIDs || function->id == FN_clGetPlatformInfo ||
        function->id == FN_clGetDeviceIDs || function->id == FN_clGetDeviceInfo)
        flags |= FORM_ASKS_DEVICE;
    for (unsigned i = 0; i < function->param_count; i++)
        if (function->params[i].form >= FORM_OUT_ARRAY && !call->args[i].word)
            flags |= FORM_ASKS_SIZE;
    return flags;
}

static const struct form *take_form(struct reading *reading, const struct call *call,
                                    const struct meaning *meaning)
{
    struct thread *thread = reading->thread;
    struct form form = {.site = call->site,
                        .sets = meaning->sets,
                        .key = meaning->key,
                        .mention_count = (uint32_t)meaning->mentions.count,
                        .status = call->has_status ? call->status : 0,
                        .outcome = (uint8_t)call->outcome};
    if (meaning->sets.outputs != 1U << CALL_RESULT)
        form.form_flags = query_flags(call);
    for (size_t i = 0; i < meaning->mentions.count; i++)
        if (meaning->sets.outputs >> meaning->mentions.items[i].position & 1)
            form.form_flags |= FORM_GIVES_OBJECTS;
    /* A callback has the FP state of whichever thread the driver picks. */
    if (thread->callback)
        form.form_flags |= FORM_IN_CALLBACK;
    else
        take_fp(reading, call, &form);
    if (thread->faulted == call && call->outcome != CALL_RETURNED) {
        form.fault = hash_fault(thread->crash.fault);
        thread->crash.step = (uint32_t)reading->digest->steps.count;
        *VECTOR_PUSH(reading->digest->crashes) = thread->crash;
        thread->crash.fault = NULL;
    }
    return intern(reading, &form);
}

/* Hashes the inputs. With `outputs`, also hashes those there. */
static uint64_t hash_values(const struct digest *digest, const struct step *step, uint64_t *outputs)
{
    const struct position_sets *sets = &step->form->sets;
    const uint32_t *word = digest->words.items + step->words;
    uint64_t inputs = mix(step->form->key, sets->pointed);
    for (uint32_t valued = sets->valued; valued; valued &= valued - 1, word++) {
        uint64_t bit = valued & (0 - valued);
        if (bit & sets->outputs)
            *outputs = mix(*outputs, bit << 32 | *word);
        else if (!(bit & sets->fitted))
            inputs = mix(inputs, bit << 32 | *word);
    }
    return inputs;
}

static uint64_t hash_objects(const struct digest *digest, const struct step *step, uint64_t hash)
{
    const uint32_t *mentions = step_mentions(digest, step);
    for (uint32_t i = 0; i < step->form->mention_count; i++)
        if (!(step->form->sets.outputs >> mentioned_position(mentions[i]) & 1))
            hash = mix(hash, digest->objects.items[mentioned_object(mentions[i])].description);
    return hash;
}

uint32_t step_inputs(const struct digest *digest, const struct step *step)
{
    return (uint32_t)hash_objects(digest, step, hash_values(digest, step, &(uint64_t){0}));
}

static struct strand *find_strand(struct reading *reading)
{
    struct thread *thread = reading->thread;
    uint32_t *number = thread->callback ? &thread->callback_strand : &thread->strand;
    if (*number == NONE) {
        *number = (uint32_t)reading->digest->strands.count;
        *VECTOR_PUSH(reading->digest->strands) = (struct strand){.is_callback = thread->callback};
    }
    return &reading->digest->strands.items[*number];
}

static void add_step(struct reading *reading, const struct call *call,
                     const struct meaning *meaning)
{
    struct digest *digest = reading->digest;
    struct step step = {take_form(reading, call, meaning), (uint32_t)digest->words.count, NONE};
    for (uint32_t valued = meaning->sets.valued; valued; valued &= valued - 1)
        *VECTOR_PUSH(digest->words) = meaning->values[__builtin_ctz(valued)];
    for (size_t i = 0; i < meaning->mentions.count; i++) {
        const struct mention *mention = &meaning->mentions.items[i];
        uint32_t object = find_object(reading, mention->handle);
        *VECTOR_PUSH(digest->words) = (uint32_t)mention->position << OBJECT_BITS | object;
    }
    const struct form *form = step.form;
    uint64_t outcome = mix(form->control_before + form->outcome, (uint32_t)form->status);
    outcome = mix(outcome + form->fault, form->control_after);
    uint64_t inputs = hash_values(digest, &step, &outcome);
    for (size_t i = 0; i < meaning->mentions.count; i++) {
        if (meaning->mentions.items[i].created) {
            uint32_t object = find_object(reading, meaning->mentions.items[i].handle);
            digest->objects.items[object].description = (uint32_t)inputs | 1;
        }
    }
    struct strand *strand = find_strand(reading);
    uint32_t number = (uint32_t)digest->steps.count;
    *(strand->count++ ? &digest->steps.items[strand->last].next : &strand->first) = number;
    strand->last = number;
    strand->keys = mix(strand->keys, form->key);
    inputs = hash_objects(digest, &step, inputs);
    strand->inputs = mix(strand->inputs, inputs);
    strand->calls += mix(inputs, outcome);
    *VECTOR_PUSH(digest->steps) = step;
}

static void take_end(struct reading *reading, const struct call *call)
{
    struct digest *digest = reading->digest;
    struct thread *thread = find_thread(reading, call->thread);
    const struct meaning *meaning = interpret(reading->interpreter, call);
    if (meaning && call->outcome != CALL_END_LOST)
        add_step(reading, call, meaning);
    else /* it keeps its number, and belongs to no strand */
        *VECTOR_PUSH(digest->steps) = (struct step){0};
    digest->call_count += !call_is_callback(call);
    if (thread->callback == call)
        thread->callback = NULL;
    if (thread->faulted == call)
        thread->faulted = NULL;
}

static void take_callback(struct reading *reading, const struct call *call)
{
    struct thread *thread = find_thread(reading, call->thread);
    if (!thread->callback) {
        thread->callback = call;
        thread->callback_strand = NONE;
    }
}

/* A handler often passes a fault on by raising it again; the first names the place. */
static void take_fault(struct reading *reading, const struct event *event)
{
    struct thread *thread = find_thread(reading, event->thread);
    const struct field *fields = event->note->fields;
    if (thread->faulted == event->call && fields[FIELD_fault_sent].number)
        return;
    free(thread->crash.fault);
    thread->crash.fault = note_copy(event->note);
    thread->crash.module = trace_find_module(reading->digest->trace, fields[FIELD_fault_pc].number);
    thread->faulted = event->call;
}

/* What a note says about the call that it stands in goes into that call's step from here. */
static void take_note(struct reading *reading, const struct event *event)
{
    if (event->call && event->note->kind == NOTE_fault)
        take_fault(reading, event);
}

static void take_event(struct reading *reading, const struct event *event)
{
    struct digest *digest = reading->digest;
    ending_observe(&digest->ending, event);
    surroundings_observe(&digest->surroundings, digest->trace, event);
    data_observe(&digest->data, event, (uint32_t)digest->steps.count);
    if (event->kind == EVENT_END) {
        take_end(reading, event->call);
    } else if (event->kind == EVENT_ENTER) {
        if (call_is_callback(event->call))
            take_callback(reading, event->call);
    } else if (event->kind == EVENT_NOTE) {
        take_note(reading, event);
    } else if (event->kind == EVENT_GAP) {
        digest->gap_end = (uint32_t)digest->steps.count;
        if (digest->gap_start == NONE)
            digest->gap_start = digest->gap_end;
    }
}

static void end_reading(struct reading *reading)
{
    for (struct thread *thread = reading->threads; thread; thread = thread->hh.next)
        free(thread->crash.fault);
    MAP_FREE(reading->threads);
    for (size_t i = 0; i < COUNT_OF(reading->objects); i++)
        free(reading->objects[i].items);
    interpreter_close(reading->interpreter);
}

static bool has_room(const struct digest *digest)
{
    return digest->steps.count < INT32_MAX && digest->words.count < INT32_MAX &&
           digest->objects.count < 1U << OBJECT_BITS;
}

bool digest_read(struct digest *digest, struct trace *trace)
{
    *digest = (struct digest){
        .trace = trace, .arch = trace_header(trace)->arch, .gap_start = NONE, .gap_end = NONE};
    struct reading reading = {.digest = digest, .interpreter = interpreter_open()};
    *VECTOR_PUSH(digest->words) = 0; /* so that a step without words still points into them */
    data_init(&digest->data);
    for (struct event event; has_room(digest) && trace_next(trace, &event);)
        take_event(&reading, &event);
    end_reading(&reading);
    data_conclude(&digest->data);
    ending_conclude(&digest->ending, trace);
    if (!has_room(digest))
        complain("%s: too many calls or objects to compare; record with --max-size",
                 trace_path(trace));
    return has_room(digest);
}

const struct crash *digest_crash(const struct digest *digest, uint32_t step)
{
    for (size_t i = 0; i < digest->crashes.count; i++)
        if (digest->crashes.items[i].step == step)
            return &digest->crashes.items[i];
    return NULL;
}

void digest_free(struct digest *digest)
{
    MAP_FREE(digest->forms);
    data_free(&digest->data);
    for (size_t i = 0; i < digest->crashes.count; i++)
        free(digest->crashes.items[i].fault);
    free(digest->crashes.items);
    ending_free(&digest->ending);
    free(digest->steps.items);
    free(digest->words.items);
    free(digest->objects.items);
    free(digest->strands.items);
    surroundings_free(&digest->surroundings);
    if (digest->trace)
        trace_close(digest->trace);
}
