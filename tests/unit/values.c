#include "decoder/output/value_json.h"
#include "decoder/output/value_text.h"
#include "tests/unit/support/text.h"

enum {
    MAX_COMPUTE_UNITS = 0x1002,
    MAX_WORK_ITEM_SIZES = 0x1005,
    IMAGE_SUPPORT = 0x1016,
    DEVICE_NAME = 0x102b,
    NUMERIC_VERSION = 0x105e,
    EXTENSIONS_WITH_VERSION = 0x1060,
};

static struct arg pointing_to(const void *bytes, size_t size)
{
    return (struct arg){.word = 0x1000, .state = CONTENT_PRESENT, .bytes = bytes, .size = size};
}

static void write_as_json(struct writer *out, const struct call *call, unsigned position)
{
    struct json *json = json_open(out);
    json_argument(json, NULL, call, position);
    json_close(json);
    out->next -= out->next[-1] == '\n';
}

static void assert_shown(const struct call *call, unsigned position, const char *text,
                         const char *json)
{
    ASSERT_WRITES(text, write_argument, call, position, TEXT_DEFAULT_LIMIT);
    ASSERT_WRITES(json, write_as_json, call, position);
}

static void assert_argument(enum function_id id, unsigned position, struct arg arg,
                            const char *text, const char *json)
{
    struct call call = {.function = &api_functions[id], .pointer_size = 8};
    call.args[position] = arg;
    assert_shown(&call, position, text, json);
}

#define ASSERT_ARGUMENT(function, parameter, ...) \
    assert_argument(FN_##function, ARG_##function##_##parameter, __VA_ARGS__)

/* As a 32-bit process got it. */
static void assert_answer(uint64_t query, const void *bytes, size_t size, const char *text,
                          const char *json)
{
    struct call call = {.function = &api_functions[FN_clGetDeviceInfo], .pointer_size = 4};
    call.args[ARG_clGetDeviceInfo_param_name].word = query;
    call.args[ARG_clGetDeviceInfo_param_value] = pointing_to(bytes, size);
    assert_shown(&call, ARG_clGetDeviceInfo_param_value, text, json);
}

static void answers_have_the_type_of_their_query(void **state)
{
    (void)state;
    static const uint32_t words[] = {1, 2, 3};
    static const struct {
        uint32_t version;
        char name[64];
    } extension = {3 << 22 | 1 << 12 | 7, "cl_khr_icd"};
    assert_answer(MAX_WORK_ITEM_SIZES, words, sizeof words, "[1, 2, 3]", "[1,2,3]");
    assert_answer(IMAGE_SUPPORT, words, 4, "CL_TRUE", "true");
    assert_answer(DEVICE_NAME, "cpu", 4, "\"cpu\"", "\"cpu\"");
    assert_answer(NUMERIC_VERSION, &extension, 4, "3.1.7", "\"3.1.7\"");
    assert_answer(EXTENSIONS_WITH_VERSION, &extension, sizeof extension,
                  "[{version=3.1.7, name=\"cl_khr_icd\"}]",
                  "[{\"version\":\"3.1.7\",\"name\":\"cl_khr_icd\"}]");
}

static void answers_of_unknown_type_or_wrong_size_stay_bytes(void **state)
{
    (void)state;
    assert_answer(0x7777, "ab", 2, "<6162>", "{\"bytes\":\"6162\"}");
    assert_answer(MAX_COMPUTE_UNITS, "ab", 2, "<6162>", "{\"bytes\":\"6162\"}");
    assert_answer(MAX_WORK_ITEM_SIZES, "abcde", 5, "<6162636465>", "{\"bytes\":\"6162636465\"}");
}

static void flags_keep_the_bits_that_have_no_name(void **state)
{
    (void)state;
    ASSERT_ARGUMENT(clCreateBuffer, flags, (struct arg){.word = 0x4000000000000001},
                    "CL_MEM_READ_WRITE|0x4000000000000000",
                    "\"CL_MEM_READ_WRITE|0x4000000000000000\"");
}

static void properties_pair_keys_with_typed_values(void **state)
{
    (void)state;
    static const uint64_t list[] = {0x1093, 2, 0x7777, 5, 0};
    ASSERT_ARGUMENT(clCreateCommandQueueWithProperties, properties, pointing_to(list, sizeof list),
                    "{CL_QUEUE_PROPERTIES=CL_QUEUE_PROFILING_ENABLE, 0x7777=5}",
                    "{\"CL_QUEUE_PROPERTIES\":\"CL_QUEUE_PROFILING_ENABLE\",\"0x7777\":5}");
}

static void kernel_arguments_are_handles_numbers_or_bytes(void **state)
{
    (void)state;
    static const uint64_t address = 0x5000;
    static const struct handle_at buffer = {0, {KIND_mem, 3}};
    struct arg handle = pointing_to(&address, sizeof address);
    handle.handles = &buffer;
    handle.handle_count = 1;
    ASSERT_ARGUMENT(clSetKernelArg, arg_value, handle, "mem#3", "\"mem#3\"");
    ASSERT_ARGUMENT(clSetKernelArg, arg_value, pointing_to(&(int32_t){42}, 4), "42",
                    "{\"bytes\":\"2a000000\"}");
    ASSERT_ARGUMENT(clSetKernelArg, arg_value, pointing_to(&(float){1.5F}, 4),
                    "0x3fc00000 (1.5 as float)", "{\"bytes\":\"0000c03f\"}");
}

static void a_wild_pointer_is_told_from_a_value(void **state)
{
    (void)state;
    ASSERT_ARGUMENT(clBuildProgram, options, ((struct arg){.word = 8, .state = CONTENT_UNREADABLE}),
                    "unreadable at 0x8", "{\"unreadable\":\"0x8\"}");
}

static void long_lists_are_cut_in_text_only(void **state)
{
    (void)state;
    static const uint64_t zeros[18];
    ASSERT_ARGUMENT(clEnqueueNDRangeKernel, global_work_size, pointing_to(zeros, sizeof zeros),
                    "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...(18 in all)]",
                    "[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]");
}

static void a_string_is_not_cut_inside_a_character(void **state)
{
    (void)state;
    struct value string = {.kind = VALUE_STRING, .bytes = (const uint8_t *)"a\xc3\xbc", .size = 3};
    ASSERT_WRITES("\"a\"...(3 bytes)", write_value, &string, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_have_the_type_of_their_query),
        cmocka_unit_test(answers_of_unknown_type_or_wrong_size_stay_bytes),
        cmocka_unit_test(flags_keep_the_bits_that_have_no_name),
        cmocka_unit_test(properties_pair_keys_with_typed_values),
        cmocka_unit_test(kernel_arguments_are_handles_numbers_or_bytes),
        cmocka_unit_test(a_wild_pointer_is_told_from_a_value),
        cmocka_unit_test(long_lists_are_cut_in_text_only),
        cmocka_unit_test(a_string_is_not_cut_inside_a_character),
    };
    return RUN_TESTS(tests);
}
