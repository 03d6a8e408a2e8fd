/* Asks each platform and device for its name and version, once the program has been given it. */
#include "shim/act/act.h"
#include "shim/entry/library.h"
#include "shim/opencl.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"
#include "shim/session.h"

enum { MAX_DESCRIBED = 256 };

/* Each is mixed with the generation, so that the child of a fork describes them again. */
static _Atomic uintptr_t described[MAX_DESCRIBED];

static bool is_first_sight(uintptr_t object)
{
    uintptr_t key = object + session.generation;
    for (size_t i = 0; i < MAX_DESCRIBED && object; i++) {
        uintptr_t found = 0;
        if (atomic_compare_exchange_strong(&described[i], &found, key) || found == key)
            return found != key;
    }
    return false;
}

struct question {
    unsigned field;
    uint32_t name;
};

static void write_facts(struct library *library, enum function_id query, enum note_kind kind,
                        struct field *fields, const struct question *questions, size_t count)
{
    struct answer answers[NOTE_MAX_FIELDS];
    for (size_t i = 0; i < count; i++) {
        answers[i] = library_ask(library, query, fields[0].number, 0, questions[i].name);
        fields[questions[i].field] = field_text(answers[i].bytes);
    }
    note_write(kind, fields, questions[count - 1].field + 1);
    for (size_t i = 0; i < count; i++)
        answer_free(answers[i]);
}

static void describe_platform(struct library *library, uintptr_t platform)
{
    static const struct question questions[] = {
        {FIELD_platform_facts_name, CL_PLATFORM_NAME},
        {FIELD_platform_facts_vendor, CL_PLATFORM_VENDOR},
        {FIELD_platform_facts_version, CL_PLATFORM_VERSION},
    };
    struct field fields[FIELD_COUNT_platform_facts] = {field_number(platform)};
    if (is_first_sight(platform))
        write_facts(library, FN_clGetPlatformInfo, NOTE_platform_facts, fields, questions,
                    COUNT_OF(questions));
}

static void describe_device(struct library *library, uintptr_t device)
{
    static const struct question questions[] = {
        {FIELD_device_facts_name, CL_DEVICE_NAME},
        {FIELD_device_facts_vendor, CL_DEVICE_VENDOR},
        {FIELD_device_facts_version, CL_DEVICE_VERSION},
        {FIELD_device_facts_driver_version, CL_DRIVER_VERSION},
    };
    if (!is_first_sight(device))
        return;
    uintptr_t platform = 0;
    LIBRARY_STATUS(library, clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform,
                   WORD_OF(&platform), 0);
    describe_platform(library, platform);
    struct field fields[FIELD_COUNT_device_facts] = {field_number(device), field_number(platform)};
    write_facts(library, FN_clGetDeviceInfo, NOTE_device_facts, fields, questions,
                COUNT_OF(questions));
}

/* Both functions end with the room, the list and the count. */
static void describe_listed(struct call *call, void (*describe)(struct library *, uintptr_t))
{
    const uint64_t *words = call->words + call->function->param_count - 3;
    uint64_t room = words[0], count = 0, object;
    uintptr_t list = (uintptr_t)words[1];
    if (!list || !peek_number(call->thread, (uintptr_t)words[2], sizeof(cl_uint), &count) ||
        count == (cl_uint)LENT_COUNT_UNSET)
        return;
    for (size_t i = 0; i < count && i < room; i++) {
        if (peek_number(call->thread, list + i * sizeof list, sizeof list, &object))
            describe(library_of(call), (uintptr_t)object);
    }
}

static void describe_members(struct call *call)
{
    struct answer devices =
        library_ask(library_of(call), FN_clGetContextInfo, call->result, 0, CL_CONTEXT_DEVICES);
    for (size_t i = 0; i < devices.size / sizeof(uintptr_t); i++)
        describe_device(library_of(call), ((const uintptr_t *)devices.bytes)[i]);
    answer_free(devices);
}

static bool gives_platforms_or_devices(const struct api_function *function)
{
    return function->id == FN_clGetPlatformIDs || function->id == FN_clGetDeviceIDs ||
           function->id == FN_clCreateContextFromType;
}

static void describe_results(struct call *call)
{
    call_proceed(call);
    /* A driver's call to itself may come before it is ready for questions. */
    if (call_status(call) != CL_SUCCESS || call->depth > 0)
        return;
    if (call->function->id == FN_clCreateContextFromType)
        describe_members(call);
    else
        describe_listed(call, call->function->id == FN_clGetDeviceIDs ? describe_device
                                                                      : describe_platform);
}

const struct act act_facts = {act_may_query, gives_platforms_or_devices, describe_results};
