/* Turns a call's arguments into terms, by their shapes alone. */
#include "decoder/api/names.h"
#include "decoder/model/constants.h"
#include "decoder/replay/builder.h"

enum {
    PROGRAM_BINARIES = 0x1166,
    PARTITION_BY_NAMES = 0x4052,
    MOST_BINARIES = 1024,
    ROOM_FOR_A_BINARY = 256 << 20,
};

struct translation {
    struct draft *draft;
    const struct api_param *param;
    uint32_t whole; /* the list or struct that is being filled */
    unsigned depth;
    uint64_t key;
};

static void add(const struct translation *translation, struct term term)
{
    builder_add_term(translation->draft->builder, term);
}

/* What a call that failed pointed to hardly matters; one that worked cannot do without it. */
static struct term unknown_pointer(struct draft *draft, const char *obstacle)
{
    if (draft->succeeded && !draft->obstacle)
        draft->obstacle = obstacle;
    return (struct term){.kind = TERM_WILD};
}

static struct term address_term(struct draft *draft, uint64_t address)
{
    struct term term = {.kind = TERM_NULL};
    if (!address || host_memory_find_shared(draft->builder, address, &term))
        return term;
    return unknown_pointer(draft, "calls on system SVM, or on other memory that no replayed call "
                                  "made, are left out");
}

static struct term handle_term(struct draft *draft, struct handle handle)
{
    uint32_t variable = builder_defined(draft->builder, handle);
    if (variable)
        return variable_term(variable, 0);
    return unknown_pointer(draft, "calls on objects that no replayed call made are left out");
}

static void begin_whole(struct translation *translation, const struct value *value)
{
    const struct api_param *param = translation->param;
    if (translation->depth++ > 0)
        return;
    struct term whole = {.kind = value->kind == VALUE_STRUCT ? TERM_STRUCT : TERM_LIST,
                         .type = param->form == FORM_LIST ? TYPE_ADDRESS : param->type,
                         .group = param->group};
    translation->whole = builder_add_term(translation->draft->builder, whole);
}

static void end_whole(struct translation *translation)
{
    struct plan *plan = translation->draft->builder->plan;
    translation->depth--;
    if (translation->param->form == FORM_PROPERTIES) {
        bool ends_names = translation->depth > 0 && translation->key == PARTITION_BY_NAMES;
        add(translation, number_term(ends_names ? UINT64_MAX : 0));
    }
    if (translation->depth > 0)
        return;
    struct term *whole = &plan->terms.items[translation->whole];
    whole->size = (uint32_t)plan->terms.count - translation->whole - 1;
    /* C has no empty array. */
    if (whole->size == 0)
        whole->kind = TERM_ANSWER;
}

static void add_number(struct translation *translation, const struct value *value)
{
    struct draft *draft = translation->draft;
    const char *key = value->kind == VALUE_KEY ? constant_name(value->group, value->number) : NULL;
    if (key && (strstr(key, "EXTERNAL_") || strstr(key, "SEMAPHORE_HANDLE_")))
        draft->obstacle = "memory and semaphores from outside OpenCL are left out";
    if (value->kind == VALUE_KEY)
        translation->key = value->number;
    if (value->kind == VALUE_FLAGS && value->group == GROUP_command_queue_properties &&
        value->number & QUEUE_OUT_OF_ORDER)
        known(draft->builder, draft->result)->is_out_of_order = true;
    add(translation, (struct term){.kind = TERM_NUMBER,
                                   .type = (uint8_t)value->kind,
                                   .group = (uint16_t)value->group,
                                   .number = value->number});
}

static void add_address(const struct translation *translation, uint64_t address)
{
    struct draft *draft = translation->draft;
    const struct api_param *param = translation->param;
    if (param->form != FORM_VALUE && translation->depth == 0) {
        /* The call was told that there is nothing behind it. */
        add(translation, (struct term){.kind = TERM_ANSWER});
    } else if (param->form == FORM_PROPERTIES) {
        draft->builder->plan->terms.count--;
        builder_limit(draft->builder,
                      "properties that point into the program, as for OpenGL or Direct3D sharing, "
                      "are dropped",
                      draft->call);
    } else {
        add(translation, address_term(draft, address));
    }
}

static void add_handle(const struct translation *translation, struct handle handle)
{
    if (translation->param->form == FORM_KERNEL_ARG)
        add(translation, (struct term){.kind = TERM_LIST, .type = TYPE_HANDLE, .size = 1});
    add(translation, handle_term(translation->draft, handle));
}

static void add_text(const struct translation *translation, const struct value *value)
{
    struct draft *draft = translation->draft;
    bool is_source = draft->call->function->id == FN_clCreateProgramWithSource;
    struct term term = builder_bytes(draft->builder, is_source ? TERM_SOURCE : TERM_TEXT,
                                     value->bytes, value->size);
    if (is_source && strstr((const char *)term.bytes, "#include"))
        builder_limit(
            draft->builder,
            "files that kernels #include are not in the trace, and must be where they were",
            draft->call);
    add(translation, term);
}

static void translate(void *state, const struct value *value)
{
    struct translation *translation = state;
    struct draft *draft = translation->draft;
    switch (value->kind) {
    case VALUE_NULL:
        add(translation, (struct term){.kind = TERM_NULL});
        break;
    case VALUE_HANDLE:
        add_handle(translation, value->handle);
        break;
    case VALUE_ADDRESS:
        add_address(translation, value->number);
        break;
    case VALUE_UNREADABLE:
    case VALUE_OMITTED:
        add(translation,
            unknown_pointer(draft, "calls whose arguments the trace lacks are left out"));
        break;
    case VALUE_STRING:
        add_text(translation, value);
        break;
    case VALUE_BYTES:
    case VALUE_KERNEL_ARG:
        add(translation, builder_bytes(draft->builder, TERM_BYTES, value->bytes, value->size));
        break;
    case VALUE_LIST:
    case VALUE_STRUCT:
    case VALUE_PROPERTIES:
        begin_whole(translation, value);
        break;
    case VALUE_END:
        end_whole(translation);
        break;
    default:
        add_number(translation, value);
    }
}

static struct value_type selected_type(const struct call *call, unsigned selector)
{
    return query_type(call->function->params[selector].group, call->args[selector].word);
}

static uint64_t sync_point_key(const struct call *call, uint64_t sync_point)
{
    return (uint64_t)call->args[0].handle.number << 32 | sync_point;
}

static struct term output_term(struct draft *draft, unsigned position)
{
    struct builder *builder = draft->builder;
    const struct call *call = draft->call;
    const struct api_param *param = &call->function->params[position];
    struct term term = {.kind = TERM_OUTPUT};
    if (param->type == TYPE_CREATED) {
        term.variable = builder_variable_of(builder, arg_handle_at(&call->args[position], 0));
    } else if (draft->succeeded && strcmp(param->name, "sync_point") == 0) {
        term.variable = builder_add_variable(builder, VARIABLE_SYNC_POINT, 0);
        word_map_set(&builder->sync_points, sync_point_key(call, call_element(call, position, 0)),
                     term.variable);
    }
    return term;
}

static void rename_sync_points(const struct draft *draft, uint32_t list)
{
    struct plan *plan = draft->builder->plan;
    for (size_t i = list + 1; i < plan->terms.count; i++) {
        uint64_t key = sync_point_key(draft->call, plan->terms.items[i].number);
        uint32_t variable = (uint32_t)word_map_get(&draft->builder->sync_points, key);
        if (plan->variables.items[variable].defined_by)
            plan->terms.items[i] = variable_term(variable, 0);
    }
}

static void add_answer(const struct draft *draft, const struct arg *arg)
{
    struct builder *builder = draft->builder;
    struct plan *plan = builder->plan;
    uint32_t answer = builder_add_term(builder, (struct term){.kind = TERM_ANSWER});
    if (arg->state == CONTENT_PRESENT && plan->answer_size < 2 * arg->size)
        plan->answer_size = 2 * (size_t)arg->size;
    for (uint32_t i = 0; i < arg->handle_count; i++) {
        const struct handle_at *found = &arg->handles[i];
        if (builder_defined(builder, found->handle))
            continue;
        builder_add_term(builder,
                         (struct term){.kind = TERM_ANSWERED,
                                       .variable = builder_variable_of(builder, found->handle),
                                       .number = found->offset / draft->call->pointer_size});
        plan->terms.items[answer].size++;
    }
}

/* NULL entries should do, but PoCL 3.1 writes through them. Untouched room costs nothing. */
static void add_binary_places(const struct draft *draft, uint64_t room)
{
    uint64_t count = room / draft->call->pointer_size + (room < draft->call->pointer_size);
    struct term list = {.kind = TERM_LIST, .type = TYPE_ADDRESS};
    list.size = count < MOST_BINARIES ? (uint32_t)count : MOST_BINARIES;
    builder_add_term(draft->builder, list);
    for (uint32_t i = 0; i < list.size; i++)
        builder_add_term(draft->builder, (struct term){.kind = TERM_ANSWER});
    if (draft->builder->plan->answer_size < ROOM_FOR_A_BINARY)
        draft->builder->plan->answer_size = ROOM_FOR_A_BINARY;
}

static bool asks_for_binaries(const struct call *call)
{
    return call->function->id == FN_clGetProgramInfo &&
           call->args[ARG_clGetProgramInfo_param_name].word == PROGRAM_BINARIES;
}

static void add_output(struct draft *draft, unsigned position)
{
    const struct call *call = draft->call;
    const struct api_param *param = &call->function->params[position];
    if (param->form == FORM_OUT && param->type == TYPE_STATUS)
        builder_add_term(draft->builder, (struct term){.kind = TERM_STATUS});
    else if (!call->args[position].word)
        builder_add_term(draft->builder, (struct term){.kind = TERM_NULL});
    else if (param->form == FORM_OUT)
        builder_add_term(draft->builder, output_term(draft, position));
    else if (asks_for_binaries(call))
        add_binary_places(draft, call->args[param->count].word);
    else
        add_answer(draft, &call->args[position]);
}

/* clSetKernelExecInfo takes bytes, which some of its keys make pointers. */
static bool add_pointer_bytes(struct draft *draft, unsigned position)
{
    const struct call *call = draft->call;
    const struct arg *arg = &call->args[position];
    size_t count = (size_t)arg->size / call->pointer_size;
    if (call->function->params[position].type != TYPE_BYTE || arg->state != CONTENT_PRESENT ||
        call->function->params[1].type != TYPE_CONSTANT || count == 0 ||
        selected_type(call, 1).type != TYPE_ADDRESS)
        return false;
    builder_add_term(
        draft->builder,
        (struct term){.kind = TERM_LIST, .type = TYPE_ADDRESS, .size = (uint32_t)count});
    for (size_t i = 0; i < count; i++) {
        uint64_t address = 0;
        memcpy(&address, arg->bytes + i * call->pointer_size, call->pointer_size);
        builder_add_term(draft->builder, address_term(draft, address));
    }
    return true;
}

/* Without their lengths, the sources of a reproducer can be edited. */
static bool needs_lengths(const struct arg *strings)
{
    struct list_element element;
    for (size_t cursor = 0; arg_next_element(strings, &cursor, &element);) {
        if (element.state != CONTENT_PRESENT || memchr(element.bytes, 0, element.size))
            return true;
    }
    return false;
}

static void give_callback(struct draft *draft, unsigned position)
{
    const struct call *call = draft->call;
    /* Without one a build is over when it returns, as the calls after it expect. */
    bool is_dropped = !call->args[position].word || call->function->traits & BUILDS;
    draft_give(draft, position, (struct term){.kind = is_dropped ? TERM_NULL : TERM_IDLE_CALLBACK});
    if (call->args[position].word || !call->args[position + 1].word)
        draft_give(draft, position + 1, (struct term){.kind = TERM_NULL});
    else
        draft_give(draft, position + 1, (struct term){.kind = TERM_WILD});
}

/* Gives terms to the parameters that go with this one. */
static void give_companions(struct draft *draft, unsigned position)
{
    const struct call *call = draft->call;
    const struct api_param *param = &call->function->params[position];
    const struct arg *arg = &call->args[position];
    if (param->form == FORM_CALLBACK) {
        give_callback(draft, position);
    } else if (param->form == FORM_KERNEL_ARG && arg->handle_count) {
        draft_give(draft, param->count,
                   (struct term){.kind = TERM_POINTER_SIZE,
                                 .group = (uint16_t)arg->handles[0].handle.kind});
    } else if (param->form == FORM_LIST && param->type == TYPE_CHAR) {
        if (param->actual != API_NO_PARAM && draft->succeeded && !needs_lengths(arg))
            draft_give(draft, param->actual, (struct term){.kind = TERM_NULL});
    } else if (param->form == FORM_QUERY && arg->word && draft->succeeded &&
               !asks_for_binaries(call)) {
        /* Names, logs and lists are longer on another machine. */
        enum value_layout layout = selected_type(call, param->selector).layout;
        if (layout == LAYOUT_ARRAY || layout == LAYOUT_PROPERTIES ||
            call->pointer_size != sizeof(void *))
            draft_give(draft, param->count, (struct term){.kind = TERM_ANSWER_SIZE});
    }
}

void arguments_add(struct draft *draft)
{
    const struct api_function *function = draft->call->function;
    for (unsigned i = 0; i < function->param_count; i++)
        give_companions(draft, i);
    for (unsigned i = 0; i < function->param_count; i++) {
        struct translation translation = {.draft = draft, .param = &function->params[i]};
        draft->term_of[i] = (uint32_t)draft->builder->plan->terms.count;
        if (draft->is_given[i])
            add(&translation, draft->given[i]);
        else if (api_is_output(translation.param))
            add_output(draft, i);
        else if (!add_pointer_bytes(draft, i))
            walk_argument(draft->call, i, translate, &translation);
        if (strcmp(translation.param->name, "sync_point_wait_list") == 0)
            rename_sync_points(draft, draft->term_of[i]);
    }
}
