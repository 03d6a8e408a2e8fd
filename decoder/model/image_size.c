#include "decoder/model/image_size.h"

#include <string.h>

#include "cltrace/api/transfers.h"
#include "decoder/api/image_format.h"
#include "decoder/api/names.h"

enum { TYPE, WIDTH, HEIGHT, DEPTH, ARRAY_SIZE, MEM_OBJECT = 9 };

static uint64_t member_of(const struct call *call, unsigned position, unsigned which)
{
    const struct arg *arg = &call->args[position];
    struct struct_member member;
    uint64_t value = 0;
    if (!struct_member(call->function->params[position].group, which, call->pointer_size, &member))
        return 0;
    size_t size = api_element_size(member.type.type, member.type.group, call->pointer_size);
    if (arg->state == CONTENT_PRESENT && member.offset + size <= arg->size)
        memcpy(&value, arg->bytes + member.offset, size);
    return value;
}

static uint64_t pixel_size(const struct call *call, unsigned format)
{
    return image_element_size((uint32_t)member_of(call, format, 0),
                              (uint32_t)member_of(call, format, 1));
}

static struct image_size described_size(const struct call *call, unsigned format,
                                        unsigned description)
{
    uint64_t type = member_of(call, description, TYPE), size = pixel_size(call, format);
    uint64_t pixels = member_of(call, description, WIDTH);
    if (type == IMAGE_TYPE_2D || type == IMAGE_TYPE_3D || type == IMAGE_TYPE_2D_ARRAY)
        pixels *= member_of(call, description, HEIGHT);
    if (type == IMAGE_TYPE_3D)
        pixels *= member_of(call, description, DEPTH);
    if (type == IMAGE_TYPE_2D_ARRAY || type == IMAGE_TYPE_1D_ARRAY)
        pixels *= member_of(call, description, ARRAY_SIZE);
    return (struct image_size){size, size * pixels, member_of(call, description, MEM_OBJECT)};
}

struct image_size image_size_of(const struct call *call)
{
    unsigned id = call->function->id;
    if (id == FN_clCreateImage)
        return described_size(call, ARG_clCreateImage_image_format, ARG_clCreateImage_image_desc);
    if (id == FN_clCreateImageWithProperties)
        return described_size(call, ARG_clCreateImageWithProperties_image_format,
                              ARG_clCreateImageWithProperties_image_desc);
    uint64_t size = pixel_size(call, ARG_clCreateImage3D_image_format);
    uint64_t pixels = call->args[ARG_clCreateImage3D_image_width].word *
                      call->args[ARG_clCreateImage3D_image_height].word;
    if (id == FN_clCreateImage3D)
        pixels *= call->args[ARG_clCreateImage3D_image_depth].word;
    return (struct image_size){size, size * pixels, 0};
}
