/* Makes up a distinct value for every argument. */
#include <stdlib.h>
#include <string.h>

#include "tests/api/every_function.h"
#include "tests/api/headers.h"
#include "tests/mock/samples.h"

enum { ROOM = 512, MOST_OBJECTS = 4096, THE_PLATFORM = 0x504c };

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
static void *the_platform;

/* The numbers are spelt out, since older headers lack some. */
static const struct property_sample property_samples[] = {
    {"cl_context_properties",
     {0x1084, THE_PLATFORM, 0x1085, 1},
     "{\"CL_CONTEXT_PLATFORM\":\"platform#1\",\"CL_CONTEXT_INTEROP_USER_SYNC\":true}"},
    {"cl_queue_properties cl_queue_properties_khr",
     {0x1093, 0, 0x1096, 4},
     "{\"CL_QUEUE_PROPERTIES\":\"0\",\"CL_QUEUE_PRIORITY_KHR\":\"CL_QUEUE_PRIORITY_LOW_KHR\"}"},
    {"cl_device_partition_property",
     {0x1087, 3, 1, 0},
     "{\"CL_DEVICE_PARTITION_BY_COUNTS\":[3,1]}"},
    {"cl_device_partition_property_ext",
     {0x4052, 0, 2, UINT64_MAX},
     "{\"CL_DEVICE_PARTITION_BY_NAMES_EXT\":[0,2]}"},
    {"cl_mem_properties cl_mem_properties_intel",
     {0x2051, 0, 0x2060, 9},
     "{\"CL_MEM_DEVICE_HANDLE_LIST_KHR\":[],\"CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR\":9}"},
    {"cl_sampler_properties",
     {0x1154, 0x1141, 0x1157, 0x40200000},
     "{\"CL_SAMPLER_FILTER_MODE\":\"CL_FILTER_LINEAR\",\"CL_SAMPLER_LOD_MAX_KHR\":\"2.5\"}"},
    {"cl_semaphore_properties_khr",
     {0x203F, 0x2058, 0, 0x203D, 1},
     "{\"CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR\":[\"CL_SEMAPHORE_HANDLE_SYNC_FD_KHR\"],"
     "\"CL_SEMAPHORE_TYPE_KHR\":\"CL_SEMAPHORE_TYPE_BINARY_KHR\"}"},
    {"cl_command_buffer_properties_khr",
     {0x1293, 2},
     "{\"CL_COMMAND_BUFFER_FLAGS_KHR\":\"CL_COMMAND_BUFFER_MUTABLE_KHR\"}"},
    {"cl_command_properties_khr",
     {0x12B1, 2},
     "{\"CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR\":\"CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR\"}"},
    {"cl_egl_image_properties_khr", {0x4107, 2}, "{\"CL_EGL_YUV_PLANE_INTEL\":2}"},
    {"cl_import_properties_arm",
     {0x40B2, 0x40B3},
     "{\"CL_IMPORT_TYPE_ARM\":\"CL_IMPORT_TYPE_HOST_ARM\"}"},
    {"cl_svm_alloc_properties_khr", {0x207A, 64}, "{\"CL_SVM_ALLOC_ALIGNMENT_KHR\":64}"},
    {"the rest, which have no keys yet", {0x7777, 5}, "{\"0x7777\":5}"},
};

const struct property_sample *property_sample(const char *type)
{
    const struct property_sample *sample = property_samples;
    while (sample < &property_samples[COUNT_OF(property_samples) - 1] &&
           !is_one_of(type, sample->type))
        sample++;
    return sample;
}

static void make_properties(const char *type, uint8_t *memory)
{
    const struct property_sample *sample = property_sample(type);
    size_t size = is_one_of(type, "cl_context_properties cl_device_partition_property "
                                  "cl_pipe_properties cl_egl_image_properties_khr "
                                  "cl_import_properties_arm")
                      ? sizeof(intptr_t)
                      : sizeof(cl_properties);
    for (size_t i = 0; i < COUNT_OF(sample->elements); i++) {
        uint64_t element = sample->elements[i];
        if (element == THE_PLATFORM)
            element = (uintptr_t)the_platform;
        memcpy(memory + i * size, &element, size);
    }
}

/* Small enough to be the size of any argument's bytes, and large enough for any answer. */
static unsigned next_number(void)
{
    static unsigned serial;
    return 100 + serial++ % 400;
}

/* To a loader and to the mock, an object is a pointer to the driver's dispatch table. */
static void *new_object(void)
{
    static void *objects[MOST_OBJECTS];
    static size_t count;
    if (count == MOST_OBJECTS)
        abort();
    objects[count] = *(void **)the_platform;
    return &objects[count++];
}

static uint64_t make_scalar(const char *type, const char *name)
{
    enum api_group group = group_of(type, name);
    if (kind_of(type) >= 0)
        return (uintptr_t)(kind_of(type) == KIND_platform ? the_platform : new_object());
    if (group != GROUP_none)
        return query_sample(group)->value;
    if (is_pointer(type))
        return 0x10000 + 16 * next_number();
    if (strcmp(type, "cl_bool") == 0)
        return next_number() % 2;
    if (is_one_of(type, "cl_int cl_GLint int"))
        return 0 - next_number();
    if (is_one_of(type, "cl_semaphore_payload_khr cl_mem_device_address_ext"))
        return UINT64_C(1) << 40 | next_number();
    return next_number();
}

static void make_element(const struct meaning *meaning, size_t index, void *memory)
{
    const char *type = meaning->type;
    if (strcmp(type, "cl_image_format") == 0) {
        *(cl_image_format *)memory = (cl_image_format){CL_BGRA, CL_HALF_FLOAT};
    } else if (strcmp(type, "cl_image_desc") == 0) {
        *(cl_image_desc *)memory =
            (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 1, 2, 3, 4, 5, 6, 7, 8, {new_object()}};
    } else if (is_one_of(type, "cl_buffer_region range")) {
        *(cl_buffer_region *)memory = (cl_buffer_region){next_number(), next_number()};
    } else {
        uint64_t value =
            strcmp(meaning->name, "lengths") == 0 ? 3 + index : make_scalar(type, meaning->name);
        if (meaning->role == ROLE_TEXTS || meaning->role == ROLE_BINARIES)
            value = (uintptr_t)&alphabet[index];
        memcpy(memory, &value, meaning->element_size);
    }
}

static void make_contents(const struct meaning *meaning, const uint64_t *words, uint8_t *memory)
{
    size_t count = meaning->counter < 0 ? meaning->fixed_count : (size_t)words[meaning->counter];
    switch (meaning->role) {
    case ROLE_TEXT:
        snprintf((char *)memory, ROOM, "text %u", next_number());
        break;
    case ROLE_BYTES:
        for (size_t i = 0, first = next_number(); i < ROOM; i++)
            memory[i] = (uint8_t)(first + i);
        break;
    case ROLE_PROPERTIES:
        make_properties(meaning->type, memory);
        break;
    default:
        for (size_t i = 0; i < (meaning->role == ROLE_ONE ? 1 : count); i++)
            make_element(meaning, i, memory + i * meaning->element_size);
    }
}

void make_arguments(const struct api_function *function, void *platform, uint64_t *words)
{
    static _Alignas(uint64_t) uint8_t memory[API_MAX_PARAMS][ROOM];
    memset(memory, 0, sizeof memory);
    the_platform = platform;
    unsigned next_count = 3;
    for (int i = 0; i < function->param_count; i++) {
        struct meaning meaning = meaning_of(function, i);
        if (is_count(&function->params[i]))
            words[i] = next_count++;
        else if (meaning.role == ROLE_SCALAR)
            words[i] = make_scalar(meaning.type, meaning.name);
        else if (meaning.role != ROLE_CALLBACK)
            words[i] = (uintptr_t)memory[i];
    }
    for (int i = 0; i < function->param_count; i++) {
        struct meaning meaning = meaning_of(function, i);
        if (meaning.role > ROLE_CALLBACK && !meaning.is_output)
            make_contents(&meaning, words, memory[i]);
    }
}
