/* What OpenCL's parameters mean, told from their names and C types. */
#include <string.h>

#include "decoder/api/names.h"
#include "tests/api/every_function.h"
#include "tests/api/headers.h"
#include "tests/mock/samples.h"

bool is_one_of(const char *name, const char *list)
{
    for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool is_pointer(const char *type)
{
    return ends_with(type, "*") || starts_with(type, "CLegl") ||
           is_one_of(type, "HANDLE cl_GLsync");
}

bool is_count(const struct api_param *param)
{
    return !is_pointer(param->c_type) &&
           (starts_with(param->name, "num_") || is_one_of(param->name, "count work_dim"));
}

int position_of(const struct api_function *function, const char *name)
{
    for (int i = 0; i < function->param_count; i++) {
        if (strcmp(function->params[i].name, name) == 0)
            return i;
    }
    return -1;
}

int kind_of(const char *type)
{
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        if (strcmp(handle_c_type(kind), type) == 0)
            return (int)kind;
    }
    return -1;
}

enum api_group group_of(const char *type, const char *name)
{
    static const struct {
        const char *type;
        enum api_group group;
    } groups[] = {
#define GROUP(name) {"cl_" #name, GROUP_##name},
#include "cltrace/api/groups.def"
#undef GROUP
        {"cl_svm_mem_flags", GROUP_mem_flags},
        {"cl_mem_migration_flags_ext", GROUP_mem_migration_flags},
        {"cl_GLenum", GROUP_gl_enum},
    };
    if (is_one_of(name, "execution_status command_exec_callback_type event_command_status"))
        return GROUP_command_execution_status;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (strcmp(groups[i].type, type) == 0)
            return groups[i].group;
    }
    return GROUP_none;
}

static const struct {
    const char *in_table, *in_c;
} answer_types[] = {{"u32", "cl_uint"}, {"size", "size_t"}, {"u64", "cl_ulong"},
                    {"i32", "cl_int"},  {"string", "char"}, {"handle(device)", "cl_device_id"}};

const struct sample *query_sample(enum api_group group)
{
    for (size_t i = 0; i < COUNT_OF(answer_types); i++) {
        const struct sample *sample = last_constant(group, answer_types[i].in_table);
        if (sample->name)
            return sample;
    }
    return last_constant(group, NULL);
}

const char *answer_type(const struct api_function *function, int position)
{
    int selector = position_of(function, "param_name");
    const char *selector_type = function->params[selector < 0 ? position - 2 : selector].c_type;
    const struct sample *sample = query_sample(group_of(selector_type, ""));
    size_t i = 0;
    while (i + 1 < COUNT_OF(answer_types) && strcmp(answer_types[i].in_table, sample->type) != 0)
        i++;
    return answer_types[i].in_c;
}

static size_t size_of(const char *type)
{
    if (strcmp(type, "cl_image_format") == 0)
        return sizeof(cl_image_format);
    if (strcmp(type, "VAImageFormat") == 0)
        return sizeof(VAImageFormat);
    if (is_one_of(type, "cl_ulong cl_semaphore_payload_khr cl_command_queue_properties"))
        return sizeof(cl_ulong);
    if (is_pointer(type) || kind_of(type) >= 0 || strcmp(type, "size_t") == 0)
        return sizeof(void *);
    return sizeof(cl_uint);
}

static int nearest_count(const struct api_function *function, int position)
{
    for (int i = position - 1; i >= 0; i--) {
        if (is_count(&function->params[i]))
            return i;
    }
    return position + 1;
}

static void set_type(struct meaning *meaning, const char *type)
{
    snprintf(meaning->type, sizeof meaning->type, "%s", type);
}

/* Nearly all are the program's own data, which a trace must not hold. */
static void explain_void_pointer(const struct api_function *function, int position,
                                 struct meaning *meaning)
{
    const char *name = meaning->name;
    bool is_kernel_arg = function->id == FN_clSetKernelArg;
    meaning->role = ROLE_BYTES;
    if (is_one_of(name, "param_value handle_ptr") && meaning->is_output) {
        meaning->role = ROLE_ANSWER;
        return;
    }
    meaning->is_output = false;
    if (is_kernel_arg || is_one_of(name, "param_value spec_value input_value descriptor")) {
        meaning->counter = position - 1;
    } else if (is_one_of(name, "pattern il private_info")) {
        meaning->counter = position + 1;
    } else if (strcmp(name, "buffer_create_info") == 0) {
        meaning->role = ROLE_ONE;
        set_type(meaning, "cl_buffer_region");
    } else if (strcmp(name, "fill_color") == 0) {
        *meaning = (struct meaning){ROLE_ARRAY, name, "cl_uint", .fixed_count = 4, .counter = -1};
    } else if (strcmp(name, "media_adapters") == 0) {
        *meaning = (struct meaning){ROLE_ARRAY, name, "void *", .counter = position - 2};
    } else {
        *meaning = (struct meaning){ROLE_SCALAR, name, "void *", .counter = -1};
    }
}

static bool names_an_array(const char *name)
{
    if (starts_with(name, "num_") || strcmp(name, "old_properties") == 0)
        return false;
    return ends_with(name, "s") || ends_with(name, "_list") || strstr(name, "_work_") ||
           is_one_of(name, "args_mem_loc handles_ret media_adapter_type");
}

static void explain_pointer(const struct api_function *function, int position,
                            struct meaning *meaning)
{
    const char *name = meaning->name, *type = meaning->type;
    meaning->role = ROLE_ONE;
    if (strcmp(type, "void") == 0) {
        explain_void_pointer(function, position, meaning);
    } else if (starts_with(type, "ID") || strcmp(name, "mutable_config") == 0) {
        *meaning = (struct meaning){ROLE_SCALAR, name, "void *", .counter = -1};
    } else if (strcmp(type, "char") == 0) {
        meaning->role = ROLE_TEXT;
    } else if (strstr(type, "_propert") && !meaning->is_output) {
        meaning->role = ROLE_PROPERTIES;
    } else if (ends_with(name, "_region")) {
        set_type(meaning, "range");
    } else if (ends_with(name, "origin") || strcmp(name, "region") == 0) {
        meaning->role = ROLE_ARRAY;
        meaning->fixed_count = 3;
    } else if (names_an_array(name)) {
        meaning->role = strcmp(type, "char *") == 0     ? ROLE_TEXTS
                        : strcmp(name, "binaries") == 0 ? ROLE_BINARIES
                                                        : ROLE_ARRAY;
        meaning->counter = nearest_count(function, position);
    }
}

struct meaning meaning_of(const struct api_function *function, int position)
{
    const struct api_param *param = &function->params[position];
    struct meaning meaning = {.name = param->name, .counter = -1};
    bool is_const = starts_with(param->c_type, "const ");
    set_type(&meaning, param->c_type + (is_const ? strlen("const ") : 0));
    if (strstr(param->c_type, "CL_CALLBACK")) {
        meaning.role = ROLE_CALLBACK;
        set_type(&meaning, "void *");
    } else if (ends_with(meaning.type, "*")) {
        size_t length = strlen(meaning.type) - 1;
        meaning.type[length - (meaning.type[length - 1] == ' ')] = '\0';
        meaning.is_output =
            !is_const && !is_one_of(param->name, "svm_pointers queues mem_objects surface "
                                                 "media_adapter_type reimport_props");
        explain_pointer(function, position, &meaning);
    }
    meaning.element_size = size_of(meaning.type);
    return meaning;
}
