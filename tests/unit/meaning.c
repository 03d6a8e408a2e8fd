#include "decoder/diff/meaning.h"

#include <string.h>

#include "tests/unit/support/unit.h"

enum { MAX_WORK_ITEM_SIZES = 0x1005, CONTEXT_REFERENCE_COUNT = 0x1080, CONTEXT_PLATFORM = 0x1084 };

static const uint32_t narrow[] = {4, 5, 6};
static const uint64_t wide[] = {4, 5, 6}, other[] = {4, 5, 7};

static struct arg pointing_to(const void *bytes, size_t size)
{
    return (struct arg){
        .word = (uintptr_t)bytes, .state = CONTENT_PRESENT, .bytes = bytes, .size = size};
}

static struct call call_of(enum function_id id, size_t pointer_size)
{
    return (struct call){.function = &api_functions[id],
                         .pointer_size = (uint8_t)pointer_size,
                         .outcome = CALL_RETURNED};
}

/* All that a comparison looks at, but for which objects are meant. */
static uint64_t hash_of(struct call call)
{
    struct interpreter *interpreter = interpreter_open();
    const struct meaning *meaning = interpret(interpreter, &call);
    uint64_t hash = mix(mix(meaning->key, meaning->sets.pointed), meaning->mentions.count);
    for (unsigned i = 0; i < POSITIONS; i++)
        if ((meaning->sets.valued & ~meaning->sets.fitted) >> i & 1)
            hash = mix(hash + i, meaning->values[i]);
    interpreter_close(interpreter);
    return hash;
}

static uint64_t launch(const void *sizes, size_t width)
{
    struct call call = call_of(FN_clEnqueueNDRangeKernel, width);
    call.args[ARG_clEnqueueNDRangeKernel_work_dim].word = 3;
    call.args[ARG_clEnqueueNDRangeKernel_global_work_size] = pointing_to(sizes, 3 * width);
    return hash_of(call);
}

/* Without an answer, it asks for the size of three elements. */
static uint64_t query(enum function_id id, uint64_t question, const void *answer, size_t width)
{
    uint64_t size = 3 * width;
    struct call call = call_of(id, width);
    call.args[ARG_clGetDeviceInfo_param_name].word = question;
    call.args[ARG_clGetDeviceInfo_param_value_size_ret] = pointing_to(&size, width);
    if (answer) {
        call.args[ARG_clGetDeviceInfo_param_value_size].word = size;
        call.args[ARG_clGetDeviceInfo_param_value] = pointing_to(answer, 3 * width);
    }
    return hash_of(call);
}

static void sizes_and_answers_mean_the_same_at_either_width(void **state)
{
    const enum function_id id = FN_clGetDeviceInfo;
    (void)state;
    assert_true(launch(narrow, 4) == launch(wide, 8));
    assert_true(launch(narrow, 4) != launch(other, 8));
    assert_true(query(id, MAX_WORK_ITEM_SIZES, narrow, 4) ==
                query(id, MAX_WORK_ITEM_SIZES, wide, 8));
    assert_true(query(id, MAX_WORK_ITEM_SIZES, narrow, 4) !=
                query(id, MAX_WORK_ITEM_SIZES, other, 8));
    assert_true(query(id, MAX_WORK_ITEM_SIZES, NULL, 4) == query(id, MAX_WORK_ITEM_SIZES, NULL, 8));
}

static void a_reference_count_means_nothing(void **state)
{
    (void)state;
    assert_true(query(FN_clGetContextInfo, CONTEXT_REFERENCE_COUNT, wide, 8) ==
                query(FN_clGetContextInfo, CONTEXT_REFERENCE_COUNT, other, 8));
}

static uint64_t kernel_arg(const void *value, size_t width, bool is_handle)
{
    static const struct handle_at buffer = {0, {KIND_mem, 1}};
    struct call call = call_of(FN_clSetKernelArg, width);
    call.args[ARG_clSetKernelArg_arg_size].word = width;
    call.args[ARG_clSetKernelArg_arg_value] = pointing_to(value, width);
    call.args[ARG_clSetKernelArg_arg_value].handles = &buffer;
    call.args[ARG_clSetKernelArg_arg_value].handle_count = is_handle;
    return hash_of(call);
}

static void only_a_handle_may_change_its_width_as_a_kernel_argument(void **state)
{
    static const uint64_t null;
    (void)state;
    assert_true(kernel_arg(narrow, 4, true) == kernel_arg(wide, 8, true));
    assert_true(kernel_arg(&null, 4, false) == kernel_arg(&null, 8, false));
    assert_true(kernel_arg(narrow, 4, false) != kernel_arg(wide, 8, false));
}

static uint64_t context_with(const void *properties, size_t width)
{
    struct handle_at platform = {(uint32_t)width, {KIND_platform, 1}};
    struct call call = call_of(FN_clCreateContext, width);
    call.args[ARG_clCreateContext_properties] = pointing_to(properties, 3 * width);
    call.args[ARG_clCreateContext_properties].handles = &platform;
    call.args[ARG_clCreateContext_properties].handle_count = 1;
    call.args[ARG_clCreateContext_user_data].word = width - 4;
    return hash_of(call);
}

static void a_property_list_is_read_without_its_addresses(void **state)
{
    static const uint32_t in_32[] = {CONTEXT_PLATFORM, 0x8040, 0};
    static const uint64_t in_64[] = {CONTEXT_PLATFORM, 0x7f0000001000, 0};
    (void)state;
    assert_true(context_with(in_32, 4) == context_with(in_64, 8));
}

static uint64_t image(size_t width, uint8_t padding, uint8_t columns)
{
    uint8_t description[72] = {0xf1, 0x10};
    memset(description + 4, padding, width - 4);
    description[width] = columns;
    struct call call = call_of(FN_clCreateImage, width);
    call.args[ARG_clCreateImage_image_desc] = pointing_to(description, width == 4 ? 40 : 72);
    return hash_of(call);
}

static void a_struct_is_read_without_its_padding(void **state)
{
    (void)state;
    assert_true(image(8, 0xaa, 16) == image(4, 0, 16));
    assert_true(image(8, 0xaa, 16) != image(8, 0xaa, 17));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_and_answers_mean_the_same_at_either_width),
        cmocka_unit_test(a_reference_count_means_nothing),
        cmocka_unit_test(only_a_handle_may_change_its_width_as_a_kernel_argument),
        cmocka_unit_test(a_property_list_is_read_without_its_addresses),
        cmocka_unit_test(a_struct_is_read_without_its_padding),
    };
    return RUN_TESTS(tests);
}
