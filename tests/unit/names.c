#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include "decoder/api/names.h"
#include "tests/unit/support/unit.h"

static void no_row_is_hidden_by_another_of_its_group(void **state)
{
    static const struct {
        enum api_group group;
        uint64_t value;
        const char *name;
    } rows[] = {
#define CONSTANT(group, name, value) {GROUP_##group, (uint64_t)(value), #name},
#define KEY(group, name, value, type) {GROUP_##group, value, #name},
#include "cltrace/api/constants.def"
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(constant_name(rows[i].group, rows[i].value), rows[i].name);
    assert_null(constant_name(GROUP_platform_info, CL_DEVICE_NAME));
}

static void errors_have_names(void **state)
{
    (void)state;
    assert_string_equal(status_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
    assert_null(status_name(-9999));
    assert_string_equal(
        constant_name(GROUP_command_execution_status, (uint32_t)CL_OUT_OF_RESOURCES),
        "CL_OUT_OF_RESOURCES");
}

static void flags_come_apart_and_leave_the_bits_without_a_name(void **state)
{
    uint64_t flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | UINT64_C(1) << 60;
    (void)state;
    assert_string_equal(take_flag_name(GROUP_mem_flags, &flags), "CL_MEM_READ_ONLY");
    assert_string_equal(take_flag_name(GROUP_mem_flags, &flags), "CL_MEM_COPY_HOST_PTR");
    assert_null(take_flag_name(GROUP_mem_flags, &flags));
    assert_int_equal(flags, UINT64_C(1) << 60);

    flags = CL_DEVICE_TYPE_ALL;
    assert_string_equal(take_flag_name(GROUP_device_type, &flags), "CL_DEVICE_TYPE_ALL");
    assert_null(take_flag_name(GROUP_device_type, &flags));
}

static void a_list_in_32_bit_properties_ends_at_a_32_bit_terminator(void **state)
{
    const int32_t list[] = {CL_DEVICE_PARTITION_BY_NAMES_INTEL, 0, 3, -1, 0x7777, 1, 0};
    const uint8_t *bytes = (const uint8_t *)list;
    const enum api_group group = GROUP_device_partition_property;
    struct property property;
    size_t cursor = 0;
    (void)state;
    assert_true(next_property(group, bytes, sizeof list, 4, &cursor, &property));
    assert_true(property.type.layout == LAYOUT_ARRAY && property.offset == 4 &&
                property.count == 2);
    assert_true(next_property(group, bytes, sizeof list, 4, &cursor, &property));
    assert_true(property.key == 0x7777 && property.type.layout == LAYOUT_UNKNOWN);
    assert_false(next_property(group, bytes, sizeof list, 4, &cursor, &property));
}

static void properties_cut_at_any_byte_stay_inside_what_is_there(void **state)
{
    const uint64_t list[] = {CL_DEVICE_PARTITION_BY_COUNTS, 8, 16, 0, 0x7777, 1, 0};
    struct property property;
    (void)state;
    for (size_t size = 0; size <= sizeof list; size++) {
        size_t found = 0;
        for (size_t cursor = 0; next_property(GROUP_device_partition_property,
                                              (const uint8_t *)list, size, 8, &cursor, &property);
             found++)
            assert_true(property.offset + 8 * property.count <= size);
        assert_int_equal(found, (size >= 8) + (size >= 40));
    }
}

static size_t offset_of(enum api_struct which, unsigned position)
{
    struct struct_member member;
    assert_true(struct_member(which, position, sizeof(void *), &member));
    return member.offset;
}

static void structs_are_laid_out_as_in_the_headers(void **state)
{
    (void)state;
#define ASSERT_LAYOUT(name, c_type, position, member)                              \
    assert_int_equal(api_element_size(TYPE_STRUCT, STRUCT_##name, sizeof(void *)), \
                     sizeof(c_type));                                              \
    assert_int_equal(offset_of(STRUCT_##name, position), offsetof(c_type, member))
    ASSERT_LAYOUT(image_format, cl_image_format, 1, image_channel_data_type);
    ASSERT_LAYOUT(image_desc, cl_image_desc, 9, mem_object);
    ASSERT_LAYOUT(buffer_region, cl_buffer_region, 1, size);
    ASSERT_LAYOUT(name_version, cl_name_version, 1, name);
    ASSERT_LAYOUT(device_pci_bus_info_khr, cl_device_pci_bus_info_khr, 3, pci_function);
    ASSERT_LAYOUT(queue_family_properties_intel, cl_queue_family_properties_intel, 3, name);
    ASSERT_LAYOUT(dot_product_acceleration,
                  cl_device_integer_dot_product_acceleration_properties_khr, 5,
                  accumulating_saturating_mixed_signedness_accelerated);
}

static void members_fill_their_struct_at_both_pointer_sizes(void **state)
{
    (void)state;
    for (size_t pointer_size = 4; pointer_size <= 8; pointer_size += 4) {
        for (unsigned which = 0; which < STRUCT_COUNT; which++) {
            struct struct_member member;
            size_t end = 0, size = api_element_size(TYPE_STRUCT, which, pointer_size);
            for (unsigned i = 0; struct_member(which, i, pointer_size, &member); i++)
                end = member.offset + member.count * api_element_size(member.type.type,
                                                                      member.type.group,
                                                                      pointer_size);
            assert_in_range(size - end, 0, 4);
        }
    }
}

static void a_name_gives_the_current_signature(void **state)
{
    (void)state;
    assert_int_equal(function_named("clCommandFillBufferKHR")->id, FN_clCommandFillBufferKHR);
    assert_null(function_named("clCommandFillBufferKHR_earlier"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_row_is_hidden_by_another_of_its_group),
        cmocka_unit_test(errors_have_names),
        cmocka_unit_test(flags_come_apart_and_leave_the_bits_without_a_name),
        cmocka_unit_test(a_list_in_32_bit_properties_ends_at_a_32_bit_terminator),
        cmocka_unit_test(properties_cut_at_any_byte_stay_inside_what_is_there),
        cmocka_unit_test(structs_are_laid_out_as_in_the_headers),
        cmocka_unit_test(members_fill_their_struct_at_both_pointer_sizes),
        cmocka_unit_test(a_name_gives_the_current_signature),
    };
    return RUN_TESTS(tests);
}
