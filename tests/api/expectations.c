/* Writes the JSON that a call's arguments must come out as, from the program's own memory. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "decoder/api/names.h"
#include "tests/api/every_function.h"
#include "tests/api/headers.h"
#include "tests/mock/mock.h"

static void expect_handle(FILE *out, enum handle_kind kind, uint64_t address)
{
    static uint64_t seen[KIND_COUNT][2048];
    size_t i = 0;
    while (seen[kind][i] && seen[kind][i] != address) {
        if (++i == COUNT_OF(seen[kind]))
            abort();
    }
    seen[kind][i] = address;
    fprintf(out, "\"%s#%zu\"", handle_kind_name(kind), i + 1);
}

static void expect_scalar(FILE *out, const char *type, const char *name, uint64_t value)
{
    enum api_group group = group_of(type, name);
    if (kind_of(type) >= 0)
        expect_handle(out, (enum handle_kind)kind_of(type), value);
    else if (is_pointer(type) && !value)
        fputs("null", out);
    else if (constant_name(group, value))
        fprintf(out, "\"%s\"", constant_name(group, value));
    else if (is_pointer(type) || group != GROUP_none)
        fprintf(out, "\"0x%" PRIx64 "\"", value);
    else if (strcmp(type, "cl_bool") == 0)
        fputs(value ? "true" : "false", out);
    else if (is_one_of(name, "errcode_ret binary_status status") && !value)
        fputs("\"CL_SUCCESS\"", out);
    else if (is_one_of(type, "cl_int cl_GLint int"))
        fprintf(out, "%" PRId32, (int32_t)value);
    else
        fprintf(out, "%" PRIu64, value);
}

static void expect_image_desc(FILE *out, const cl_image_desc *image)
{
    fprintf(out,
            "{\"image_type\":\"%s\",\"image_width\":%zu,\"image_height\":%zu,\"image_depth\":%zu,"
            "\"image_array_size\":%zu,\"image_row_pitch\":%zu,\"image_slice_pitch\":%zu,"
            "\"num_mip_levels\":%u,\"num_samples\":%u,\"mem_object\":",
            constant_name(GROUP_mem_object_type, image->image_type), image->image_width,
            image->image_height, image->image_depth, image->image_array_size,
            image->image_row_pitch, image->image_slice_pitch, image->num_mip_levels,
            image->num_samples);
    expect_handle(out, KIND_mem, (uintptr_t)image->mem_object);
    fputc('}', out);
}

static void expect_element(FILE *out, const struct meaning *meaning, const void *memory)
{
    const char *type = meaning->type;
    const cl_uint *numbers = memory;
    const size_t *sizes = memory;
    if (strcmp(type, "cl_image_format") == 0) {
        fprintf(out, "{\"image_channel_order\":\"%s\",\"image_channel_data_type\":\"%s\"}",
                constant_name(GROUP_channel_order, numbers[0]),
                constant_name(GROUP_channel_type, numbers[1]));
    } else if (strcmp(type, "cl_image_desc") == 0) {
        expect_image_desc(out, memory);
    } else if (strcmp(type, "cl_buffer_region") == 0) {
        fprintf(out, "{\"origin\":%zu,\"size\":%zu}", sizes[0], sizes[1]);
    } else if (strcmp(type, "range") == 0) {
        fprintf(out, "{\"first\":%zu,\"last\":%zu}", sizes[0], sizes[1]);
    } else if (strcmp(type, "VAImageFormat") == 0) {
        fprintf(out,
                "{\"fourcc\":%u,\"byte_order\":%u,\"bits_per_pixel\":%u,\"depth\":%u,"
                "\"red_mask\":%u,\"green_mask\":%u,\"blue_mask\":%u,\"alpha_mask\":%u,"
                "\"va_reserved\":[0,0,0,0]}",
                numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6],
                numbers[7]);
    } else {
        uint64_t value = 0;
        memcpy(&value, memory, meaning->element_size);
        expect_scalar(out, type, meaning->name, value);
    }
}

static void expect_bytes(FILE *out, const uint8_t *bytes, size_t size)
{
    fputs("{\"bytes\":\"", out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", bytes[i]);
    fputs("\"}", out);
}

static size_t element_count(const struct api_function *function, const uint64_t *words,
                            int position, const struct meaning *meaning)
{
    const struct api_param *next = &function->params[position + 1];
    if (meaning->is_output && next->name && strcmp(next->c_type, "cl_uint *") == 0)
        return *(const cl_uint *)pointer_in(words[position + 1]);
    return meaning->counter < 0 ? meaning->fixed_count : (size_t)words[meaning->counter];
}

static void expect_array(FILE *out, const struct api_function *function, const uint64_t *words,
                         int position)
{
    struct meaning meaning = meaning_of(function, position);
    const uint8_t *memory = pointer_in(words[position]);
    const char *const *texts = pointer_in(words[position]);
    int lengths_position = position_of(function, "lengths");
    const size_t *lengths = lengths_position < 0 ? NULL : pointer_in(words[lengths_position]);
    fputc('[', out);
    for (size_t i = 0; i < element_count(function, words, position, &meaning); i++) {
        fputs(i ? "," : "", out);
        if (meaning.role == ROLE_TEXTS)
            fprintf(out, "\"%.*s\"", lengths ? (int)lengths[i] : -1, texts[i]);
        else if (meaning.role == ROLE_BINARIES && lengths)
            expect_bytes(out, (const uint8_t *)texts[i], lengths[i]);
        else
            expect_element(out, &meaning, memory + i * meaning.element_size);
    }
    fputc(']', out);
}

static void expect_answer(FILE *out, const char *type, const void *answer)
{
    uint64_t value = 0;
    memcpy(&value, answer, sizeof value);
    if (strcmp(type, "char") == 0)
        fprintf(out, "\"%s\"", (const char *)answer);
    else
        expect_scalar(out, type, "", value);
}

static void expect_argument(FILE *out, const struct api_function *function, const uint64_t *words,
                            int position)
{
    struct meaning meaning = meaning_of(function, position);
    const void *memory = pointer_in(words[position]);
    if (meaning.role <= ROLE_CALLBACK)
        expect_scalar(out, meaning.type, meaning.name, words[position]);
    else if (!memory)
        fputs("null", out);
    else if (meaning.role == ROLE_TEXT)
        fprintf(out, "\"%s\"", (const char *)memory);
    else if (meaning.role == ROLE_BYTES)
        expect_bytes(out, memory, (size_t)words[meaning.counter]);
    else if (meaning.role == ROLE_PROPERTIES)
        fputs(property_sample(meaning.type)->json, out);
    else if (meaning.role == ROLE_ANSWER)
        expect_answer(out, answer_type(function, position), memory);
    else if (meaning.role == ROLE_ONE)
        expect_element(out, &meaning, memory);
    else
        expect_array(out, function, words, position);
}

void expect_arguments(FILE *out, const struct api_function *function, const uint64_t *words,
                      bool outputs)
{
    bool is_first = true;
    fprintf(out, "\"%s\":{", outputs ? "outputs" : "inputs");
    for (int i = 0; i < function->param_count; i++) {
        if (meaning_of(function, i).is_output != outputs)
            continue;
        fprintf(out, "%s\"%s\":", is_first ? "" : ",", function->params[i].name);
        expect_argument(out, function, words, i);
        is_first = false;
    }
    fputs("},", out);
}

void expect_result(FILE *out, const struct api_function *function, uint64_t result)
{
    const char *type = function->result.c_type;
    if (strcmp(type, "void") == 0)
        return;
    const char *key = strcmp(type, "cl_int") == 0 ? "status" : "result";
    fprintf(out, "\"%s\":", key);
    expect_scalar(out, type, key, result);
    fputc(',', out);
}
