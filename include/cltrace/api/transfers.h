/* Which host memory a call touches, from the rows of transfers.def. One source file of each binary
 * defines API_DEFINE_TRANSFERS before it includes this. */
#ifndef CLTRACE_API_TRANSFERS_H
#define CLTRACE_API_TRANSFERS_H

#include "cltrace/api/api.h"
#include "cltrace/region.h"

enum transfer_role {
    ROLE_INITIAL, /* a new object's contents */
    ROLE_SOURCE,  /* the driver reads it */
    ROLE_TARGET,  /* the driver fills it */
    ROLE_MAP,
    ROLE_UNMAP,
    ROLE_ALLOCATE,      /* shared memory, which the host reaches through maps */
    ROLE_ALLOCATE_OPEN, /* the same, but the host may touch it at any time */
    ROLE_FREE,
};

enum {
    MAP_FLAG_READ = 1 << 0,
    MEM_FLAG_USE_HOST_PTR = 1 << 3,
    MEM_FLAG_FINE_GRAIN = 1 << 10,
    IMAGE_TYPE_2D = 0x10F1,
    IMAGE_TYPE_3D = 0x10F2,
    IMAGE_TYPE_2D_ARRAY = 0x10F3,
    IMAGE_TYPE_1D_ARRAY = 0x10F5,
};

/* Parameters by position. 0 is none, since a queue or context always stands there. */
struct transfer {
    uint16_t function;
    uint8_t role;
    uint8_t pointer; /* none where it is the result */
    uint8_t flags, image, format, description;
    uint8_t size, height, depth, origin, box;
    uint8_t row_pitch, slice_pitch;
};

struct image_facts {
    uint64_t element_size; /* 1 for a buffer */
    uint32_t type;
};

/* Reads a value, or one of the size_t elements that a parameter points to. */
typedef uint64_t transfer_reader(const void *call, unsigned position, size_t element);

/* The function's first row after `previous`, which starts as NULL. NULL past the last. */
const struct transfer *transfer_next(const struct api_function *function,
                                     const struct transfer *previous);
struct region transfer_region(const struct transfer *transfer, uint64_t pointer,
                              struct image_facts image, transfer_reader *read, const void *call);

/* The `blocking_*` switch and the `event` output of a command, or API_NO_PARAM. */
unsigned api_blocking_param(const struct api_function *function);
unsigned api_event_param(const struct api_function *function);

#ifdef API_DEFINE_TRANSFERS
// clang-format off
static const struct transfer transfers[] = {
#define TRANSFER_MEMBER(row, member, param) .member = ARG_##row##_##param,
#define TRANSFER(row, does, ...) \
    {.function = FN_##row, .role = ROLE_##does, \
     PP_EACH(TRANSFER_MEMBER, PP_NOTHING, row, __VA_ARGS__)},
#include "cltrace/api/transfers.def"
#undef TRANSFER
};
// clang-format on

const struct transfer *transfer_next(const struct api_function *function,
                                     const struct transfer *previous)
{
    for (const struct transfer *row = previous ? previous + 1 : transfers;
         row < transfers + COUNT_OF(transfers); row++) {
        if (row->function == function->id)
            return row;
    }
    return NULL;
}

static struct region described_region(unsigned position, uint32_t type, transfer_reader *read,
                                      const void *call)
{
    enum { WIDTH = 1, HEIGHT, DEPTH, ARRAY_SIZE, ROW_PITCH, SLICE_PITCH };
    struct region region = {.row_size = read(call, position, WIDTH), .rows = 1, .slices = 1};
    region.row_pitch = read(call, position, ROW_PITCH);
    region.slice_pitch = read(call, position, SLICE_PITCH);
    if (type == IMAGE_TYPE_2D || type == IMAGE_TYPE_3D || type == IMAGE_TYPE_2D_ARRAY)
        region.rows = read(call, position, HEIGHT);
    if (type == IMAGE_TYPE_3D)
        region.slices = read(call, position, DEPTH);
    else if (type == IMAGE_TYPE_2D_ARRAY || type == IMAGE_TYPE_1D_ARRAY)
        region.slices = read(call, position, ARRAY_SIZE);
    return region;
}

static struct region boxed_region(unsigned position, uint32_t type, transfer_reader *read,
                                  const void *call)
{
    /* The layers of a 1D array are given as a height, but lie a slice pitch apart. */
    bool is_layered = type == IMAGE_TYPE_1D_ARRAY;
    return (struct region){.row_size = read(call, position, 0),
                           .rows = is_layered ? 1 : read(call, position, 1),
                           .slices = read(call, position, is_layered ? 1 : 2)};
}

struct region transfer_region(const struct transfer *transfer, uint64_t pointer,
                              struct image_facts image, transfer_reader *read, const void *call)
{
    struct region region;
    if (transfer->description)
        region = described_region(transfer->description, image.type, read, call);
    else if (transfer->box)
        region = boxed_region(transfer->box, image.type, read, call);
    else
        region = (struct region){.row_size = read(call, transfer->size, 0),
                                 .rows = transfer->height ? read(call, transfer->height, 0) : 1,
                                 .slices = transfer->depth ? read(call, transfer->depth, 0) : 1};
    region.row_size = product_or_most(region.row_size, image.element_size);
    if (transfer->row_pitch)
        region.row_pitch = read(call, transfer->row_pitch, 0);
    if (transfer->slice_pitch)
        region.slice_pitch = read(call, transfer->slice_pitch, 0);
    if (!region.row_pitch)
        region.row_pitch = region.row_size;
    if (!region.slice_pitch)
        region.slice_pitch = product_or_most(region.row_pitch, region.rows);
    region.start = pointer;
    if (transfer->origin)
        region.start += read(call, transfer->origin, 0) +
                        read(call, transfer->origin, 1) * region.row_pitch +
                        read(call, transfer->origin, 2) * region.slice_pitch;
    return region;
}

unsigned api_blocking_param(const struct api_function *function)
{
    for (unsigned i = 0; function->traits & ENQUEUES && i < function->param_count; i++) {
        if (function->params[i].type == TYPE_BOOLEAN)
            return i;
    }
    return API_NO_PARAM;
}

unsigned api_event_param(const struct api_function *function)
{
    for (unsigned i = 0; i < function->param_count; i++) {
        if (function->params[i].type == TYPE_CREATED && function->params[i].group == KIND_event)
            return i;
    }
    return API_NO_PARAM;
}
#endif

#endif
