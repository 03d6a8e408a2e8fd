/* The outputs and answers that the driver makes up. */
#include <stdlib.h>
#include <string.h>

#include "decoder/api/names.h"
#include "tests/mock/mock.h"
#include "tests/mock/samples.h"

enum { INVALID_VALUE = -30 };

#define EXTENSIONS "cl_khr_icd cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch"

struct answer {
    size_t size;
    uint8_t bytes[256];
};

static struct object platform = {dispatch_table}, device = {dispatch_table};

static struct object *object_of(enum api_type type, enum handle_kind kind)
{
    if (type == TYPE_HANDLE && kind == KIND_platform)
        return &platform;
    if (type == TYPE_HANDLE && kind == KIND_device)
        return &device;
    /* Never freed, so no address stands for two objects. */
    struct object *object = malloc(sizeof *object);
    if (!object)
        abort();
    object->dispatch = dispatch_table;
    return object;
}

static uint64_t make_number(enum api_type type, unsigned group)
{
    static _Atomic uint32_t next = 70001;
    switch (type) {
    case TYPE_STATUS:
        return 0;
    case TYPE_BOOLEAN:
        return 1;
    case TYPE_HANDLE:
    case TYPE_CREATED:
        return (uintptr_t)object_of(type, group);
    case TYPE_CONSTANT:
    case TYPE_FLAGS:
        return last_constant(group, NULL)->value;
    case TYPE_U64:
        return UINT64_C(1) << 40 | next++;
    default:
        return next++;
    }
}

void make_element(enum api_type type, unsigned group, void *element)
{
    struct struct_member member;
    size_t size = api_element_size(type, group, sizeof(void *));
    if (type != TYPE_STRUCT) {
        uint64_t number = make_number(type, group);
        memcpy(element, &number, size);
        return;
    }
    memset(element, 0, size);
    for (unsigned i = 0; struct_member(group, i, sizeof(void *), &member); i++) {
        if (member.count > 1)
            continue;
        uint64_t number = make_number(member.type.type, member.type.group);
        memcpy((uint8_t *)element + member.offset, &number,
               api_element_size(member.type.type, member.type.group, sizeof(void *)));
    }
}

static void append(struct answer *answer, const void *bytes, size_t size)
{
    memcpy(answer->bytes + answer->size, bytes, size);
    answer->size += size;
}

static const char *text_for(const char *query)
{
    if (strcmp(query, "CL_PLATFORM_VERSION") == 0 || strcmp(query, "CL_DEVICE_VERSION") == 0)
        return "OpenCL 3.1 Mock";
    if (strstr(query, "_EXTENSIONS"))
        return EXTENSIONS;
    return strcmp(query, "CL_PLATFORM_ICD_SUFFIX_KHR") == 0 ? "MOCK" : identity.name;
}

static void list_extension_versions(struct answer *answer)
{
    const struct {
        uint32_t version;
        char name[64];
    } extensions[] = {
        {MOCK_VERSION(1, 0, 0), "cl_khr_icd"},
        {identity.command_buffer_version, "cl_khr_command_buffer"},
        {identity.command_buffer_version, "cl_khr_command_buffer_mutable_dispatch"},
    };
    append(answer, extensions, sizeof extensions);
}

static bool make_answer(enum api_group group, uint32_t name, struct answer *answer)
{
    const char *query = constant_name(group, name);
    struct value_type type = query_type(group, name);
    if (!query)
        return false;
    if (strstr(query, "_EXTENSIONS_WITH_VERSION")) {
        list_extension_versions(answer);
        return identity.reports_versions;
    }
    if (type.type == TYPE_CHAR) {
        append(answer, text_for(query), strlen(text_for(query)) + 1);
    } else if (type.layout == LAYOUT_VERSION) {
        append(answer, &(uint32_t){MOCK_VERSION(3, 1, 0)}, sizeof(uint32_t));
    } else if (type.layout != LAYOUT_PROPERTIES) {
        make_element(type.type, type.group, answer->bytes);
        answer->size = api_element_size(type.type, type.group, sizeof(void *));
    }
    return true;
}

int32_t answer_query(enum api_group group, uint32_t name, size_t room, void *answer, size_t *size)
{
    struct answer made = {0};
    if (!make_answer(group, name, &made) || (answer && room < made.size))
        return INVALID_VALUE;
    if (answer)
        memcpy(answer, made.bytes, made.size);
    if (size)
        *size = made.size;
    return 0;
}
