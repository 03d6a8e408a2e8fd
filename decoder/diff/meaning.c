#include "decoder/diff/meaning.h"

#include <stdlib.h>
#include <string.h>

#include "cltrace/hash.h"
#include "decoder/api/names.h"

enum role {
    ROLE_IGNORED,
    ROLE_KEY,
    ROLE_NUMBER,
    ROLE_OBJECT,
    ROLE_ADDRESS,
    ROLE_TEXT,
    ROLE_KERNEL_ARG,
    ROLE_ANSWER,
    ROLE_COUNT,   /* an output that the shim may have lent */
    ROLE_CONTENT, /* anything else behind a pointer */
};

/* What is worked out once for a function. */
struct plan {
    const struct api_function *function;
    uint64_t name_hash;
    uint8_t roles[POSITIONS];
    uint8_t question; /* the position of param_name */
    uint32_t outputs;
};

struct interpreter {
    struct plan plans[FN_COUNT + 1];
    struct meaning meaning;
    unsigned position; /* being walked */
    bool creates;
    uint64_t hash;
};

enum {
    EVENT_EXECUTION_STATUS = 0x11d3,
    PROGRAM_BUILD_STATUS = 0x1181,
    BUILD_IN_PROGRESS = -3,
};

/* The param_name values whose param_value differs between two runs that do the same. */
static bool is_unstable(uint64_t question)
{
    switch (question) {
    case 0x100c:            /* CL_DEVICE_MAX_CLOCK_FREQUENCY, which CPU drivers measure */
    case 0x1080:            /* CL_CONTEXT_REFERENCE_COUNT */
    case 0x1092:            /* CL_QUEUE_REFERENCE_COUNT */
    case 0x1104:            /* CL_MEM_MAP_COUNT */
    case 0x1105:            /* CL_MEM_REFERENCE_COUNT */
    case 0x1150:            /* CL_SAMPLER_REFERENCE_COUNT */
    case 0x1160:            /* CL_PROGRAM_REFERENCE_COUNT */
    case 0x1165:            /* CL_PROGRAM_BINARY_SIZES, which follows the kernel cache */
    case 0x1183:            /* CL_PROGRAM_BUILD_LOG, which does too, and names temporary files */
    case 0x1192:            /* CL_KERNEL_REFERENCE_COUNT */
    case 0x11b6:            /* CL_KERNEL_EXEC_INFO_SVM_PTRS */
    case 0x11d2:            /* CL_EVENT_REFERENCE_COUNT */
    case 0x1280 ... 0x1284: /* CL_PROFILING_COMMAND_QUEUED to _COMPLETE */
    case 0x1296:            /* CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR */
    case 0x1297:            /* CL_COMMAND_BUFFER_STATE_KHR */
    case 0x203a:            /* CL_SEMAPHORE_REFERENCE_COUNT_KHR */
    case 0x203c:            /* CL_SEMAPHORE_PAYLOAD_KHR */
    case 0x4039:            /* CL_DEVICE_GLOBAL_FREE_MEMORY_AMD */
    case 0x4091:            /* CL_ACCELERATOR_REFERENCE_COUNT_INTEL */
    case 0x40b8:            /* CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM */
    case 0x4203:            /* CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL */
    case 0x5001:            /* CL_MEM_DEVICE_ADDRESS_EXT */
    case 0x5002:            /* CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT */
        return true;
    default:
        return false;
    }
}

static bool is_named(const struct api_param *param, const char *name)
{
    return param->name && !strcmp(param->name, name);
}

bool is_key_param(const struct api_param *param)
{
    return is_named(param, "param_name") || is_named(param, "arg_index");
}

static enum role value_role(const struct api_param *param)
{
    switch (param->type) {
    case TYPE_HANDLE:
    case TYPE_CREATED:
        return ROLE_OBJECT;
    case TYPE_ADDRESS:
        return ROLE_ADDRESS;
    default:
        return is_key_param(param) ? ROLE_KEY : ROLE_NUMBER;
    }
}

static enum role role_of(const struct api_param *param)
{
    static const char *const ignored[] = {"user_data",      "private_info",     "errcode_ret", "fd",
                                          "host_timestamp", "device_timestamp", "handle_ptr"};
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (is_named(param, ignored[i]))
            return ROLE_IGNORED;
    switch (param->form) {
    case FORM_VALUE:
    case FORM_CALLBACK:
        return value_role(param);
    case FORM_KERNEL_ARG:
        return ROLE_KERNEL_ARG;
    case FORM_QUERY:
        return ROLE_ANSWER;
    default:
        return param->type == TYPE_CHAR && !api_is_output(param) ? ROLE_TEXT : ROLE_CONTENT;
    }
}

static void make_plan(struct plan *plan, const struct api_function *function)
{
    *plan = (struct plan){.function = function,
                          .name_hash = trace_hash(function->name, strlen(function->name)),
                          .question = API_NO_PARAM,
                          .outputs = 1U << CALL_RESULT};
    for (uint8_t i = 0; i < function->param_count; i++) {
        plan->roles[i] = (uint8_t)role_of(&function->params[i]);
        plan->outputs |= (uint32_t)api_is_output(&function->params[i]) << i;
        if (is_named(&function->params[i], "param_name"))
            plan->question = i;
    }
    for (unsigned i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        if (param->actual == API_NO_PARAM)
            continue;
        if (param->form == FORM_OUT_ARRAY)
            plan->roles[param->actual] = ROLE_COUNT;
        else
            plan->roles[param->actual] = ROLE_IGNORED; /* lengths, and the size of an answer */
        if (param->form == FORM_LIST)
            plan->roles[param->count] = ROLE_IGNORED; /* how a source is cut into strings */
    }
    if (function->id == FN_clSetKernelArgDevicePointerEXT)
        plan->roles[ARG_clSetKernelArgDevicePointerEXT_arg_value] = ROLE_ADDRESS;
    if (function->result.type != TYPE_STATUS && function->result.type != TYPE_NOTHING)
        plan->roles[CALL_RESULT] = (uint8_t)value_role(&function->result);
}

static void set_value(struct meaning *meaning, unsigned position, uint64_t value)
{
    meaning->sets.valued |= 1U << position;
    meaning->values[position] = (uint32_t)mix(0, value);
}

static void mention(struct meaning *meaning, unsigned position, struct handle handle, bool created)
{
    if (handle.number)
        *VECTOR_PUSH(meaning->mentions) = (struct mention){handle, (uint8_t)position, created};
}

static void hash_part(void *state, const struct value *value)
{
    struct interpreter *interpreter = state;
    uint64_t part = 0;
    switch (value->kind) {
    case VALUE_HANDLE:
        mention(&interpreter->meaning, interpreter->position, value->handle, interpreter->creates);
        break;
    case VALUE_ADDRESS:
    case VALUE_UNREADABLE:
    case VALUE_OMITTED:
        break;
    case VALUE_STRING:
    case VALUE_BYTES:
    case VALUE_KERNEL_ARG:
        part = trace_hash(value->bytes, value->size);
        break;
    case VALUE_UNWRITTEN:
    case VALUE_LIST:
    case VALUE_STRUCT:
    case VALUE_PROPERTIES:
    case VALUE_END:
        return; /* so an empty list is the same as none */
    default:
        part = value->number;
    }
    interpreter->hash = mix(interpreter->hash + value->kind + 1, part);
}

static void take_content(struct interpreter *interpreter, const struct call *call,
                         unsigned position)
{
    if (call->args[position].state == CONTENT_NONE || !call->args[position].word)
        return;
    interpreter->position = position;
    interpreter->creates = call->function->params[position].type == TYPE_CREATED;
    interpreter->hash = 0;
    walk_argument(call, position, hash_part, interpreter);
    if (interpreter->hash)
        set_value(&interpreter->meaning, position, interpreter->hash);
}

char *joined_text(const struct call *call, unsigned position, size_t *size)
{
    const struct arg *arg = &call->args[position];
    *size = arg->state == CONTENT_PRESENT ? (size_t)arg->size : 0;
    char *text = duplicate(*size ? (const void *)arg->bytes : "", *size);
    if (!*size || call->function->params[position].form != FORM_LIST)
        return text;
    struct list_element element;
    *size = 0;
    for (size_t cursor = 0; arg_next_element(arg, &cursor, &element);) {
        if (element.state != CONTENT_PRESENT)
            continue;
        /* Some bindings count the final NUL in a string's length. */
        size_t length = strnlen((const char *)element.bytes, element.size);
        memcpy(text + *size, element.bytes, length);
        *size += length;
    }
    text[*size] = '\0';
    return text;
}

static void take_text(struct meaning *meaning, const struct call *call, unsigned position)
{
    size_t size;
    char *text = joined_text(call, position, &size);
    meaning->sets.texts |= 1U << position;
    if (size || call->args[position].state == CONTENT_UNREADABLE)
        set_value(meaning, position, trace_hash(text, size));
    free(text);
}

static void take_kernel_arg(struct meaning *meaning, const struct call *call, unsigned position)
{
    static const uint8_t null[sizeof(uint64_t)];
    const struct arg *arg = &call->args[position];
    uint32_t size_bit = 1U << call->function->params[position].count;
    if (arg->state != CONTENT_PRESENT) {
        if (arg->word)
            set_value(meaning, position, arg->state);
    } else if (arg->handle_count) {
        mention(meaning, position, arg->handles[0].handle, false);
        meaning->sets.fitted |= size_bit;
    } else if (arg->size <= sizeof null && !memcmp(arg->bytes, null, (size_t)arg->size)) {
        set_value(meaning, position, 0);
        meaning->sets.fitted |= arg->size == call->pointer_size ? size_bit : 0;
    } else {
        set_value(meaning, position, trace_hash(arg->bytes, (size_t)arg->size));
    }
}

/* A question for the size alone is answered in elements, whose width may follow the pointer's. */
static uint64_t answer_length(const struct call *call, const struct api_param *param)
{
    struct value_type type =
        query_type(call->function->params[param->selector].group, call->args[param->selector].word);
    size_t width = type.layout == LAYOUT_UNKNOWN
                       ? 1
                       : api_element_size(type.type, type.group, call->pointer_size);
    return call_element(call, param->actual, 0) / (width ? width : 1);
}

static void take_answer(struct interpreter *interpreter, const struct call *call, unsigned position,
                        bool unstable)
{
    const struct api_param *param = &call->function->params[position];
    const struct arg *arg = &call->args[position];
    struct meaning *meaning = &interpreter->meaning;
    if (arg->state == CONTENT_PRESENT)
        meaning->sets.fitted |= 1U << param->count;
    if (unstable)
        return;
    if (arg->word)
        take_content(interpreter, call, position);
    else if (param->actual != API_NO_PARAM && call->args[param->actual].state == CONTENT_PRESENT)
        set_value(meaning, param->actual, answer_length(call, param));
}

static void take_param(struct interpreter *interpreter, const struct call *call, unsigned position,
                       enum role role, bool unstable)
{
    struct meaning *meaning = &interpreter->meaning;
    const struct api_param *param = &call->function->params[position];
    const struct arg *arg = &call->args[position];
    if (arg->word && (role == ROLE_ADDRESS ||
                      (api_is_output(param) && role >= ROLE_ANSWER && role != ROLE_COUNT)))
        meaning->sets.pointed |= 1U << position;
    switch (role) {
    case ROLE_KEY:
        meaning->key = (uint32_t)mix(meaning->key, arg->word);
        break;
    case ROLE_NUMBER:
        if (arg->word)
            set_value(meaning, position, arg->word);
        break;
    case ROLE_OBJECT:
        mention(meaning, position, arg->handle, false);
        break;
    case ROLE_TEXT:
        take_text(meaning, call, position);
        break;
    case ROLE_KERNEL_ARG:
        take_kernel_arg(meaning, call, position);
        break;
    case ROLE_ANSWER:
        take_answer(interpreter, call, position, unstable);
        break;
    case ROLE_COUNT:
        if (arg->state == CONTENT_PRESENT)
            set_value(meaning, position, call_element(call, position, 0));
        break;
    case ROLE_CONTENT:
        if (!unstable)
            take_content(interpreter, call, position);
        break;
    default:
        break;
    }
}

static void take_result(struct meaning *meaning, const struct call *call, enum role role)
{
    if (call->outcome != CALL_RETURNED || role == ROLE_IGNORED)
        return;
    if (role == ROLE_OBJECT)
        mention(meaning, CALL_RESULT, call->result.handle,
                call->function->result.type == TYPE_CREATED);
    else
        set_value(meaning, CALL_RESULT,
                  role == ROLE_NUMBER ? call->result.word : call->result.word != 0);
}

static bool is_poll(const struct call *call, uint64_t question)
{
    if (call->outcome != CALL_RETURNED || call_failed(call))
        return false;
    if (call->function->id == FN_clGetEventInfo && question == EVENT_EXECUTION_STATUS) {
        /* A negative status is the command's error, and its last byte holds the sign. */
        const struct arg *answer = &call->args[ARG_clGetEventInfo_param_value];
        return answer->state != CONTENT_PRESENT || answer->size != 4 || answer->bytes[3] < 0x80;
    }
    if (call->function->id == FN_clGetProgramBuildInfo && question == PROGRAM_BUILD_STATUS) {
        const struct arg *answer = &call->args[ARG_clGetProgramBuildInfo_param_value];
        return answer->state == CONTENT_PRESENT && answer->size == 4 &&
               !memcmp(answer->bytes, &(int32_t){BUILD_IN_PROGRESS}, 4);
    }
    return false;
}

const struct meaning *interpret(struct interpreter *interpreter, const struct call *call)
{
    struct plan *plan = &interpreter->plans[call->function->id];
    if (plan->function != call->function)
        make_plan(plan, call->function);
    uint64_t question = plan->question == API_NO_PARAM ? 0 : call->args[plan->question].word;
    if (question && is_poll(call, question))
        return NULL;
    bool unstable = question && is_unstable(question);
    struct meaning *meaning = &interpreter->meaning;
    /* Some extension functions have had two signatures. */
    meaning->key = (uint32_t)plan->name_hash + call->function->param_count;
    meaning->sets = (struct position_sets){.outputs = plan->outputs};
    meaning->mentions.count = 0;
    for (unsigned i = 0; i < call->function->param_count; i++)
        take_param(interpreter, call, i, plan->roles[i], unstable);
    take_result(meaning, call, plan->roles[CALL_RESULT]);
    return meaning;
}

struct interpreter *interpreter_open(void)
{
    return allocate(1, sizeof(struct interpreter));
}

void interpreter_close(struct interpreter *interpreter)
{
    free(interpreter->meaning.mentions.items);
    free(interpreter);
}
