#include "decoder/model/host_ranges.h"

enum { LARGEST_PIXEL = 16 };

static struct host_range plain_range(const struct call *call, unsigned pointer, unsigned size)
{
    return (struct host_range){call->args[pointer].word, call->args[size].word};
}

/* The pitches are two parameters in a row, and the pointer follows them. 0 means tightly packed. */
static struct host_range box_range(const struct call *call, unsigned region, unsigned origin,
                                   unsigned pitches, uint64_t element_size)
{
    uint64_t width = call_element(call, region, 0) * element_size;
    uint64_t rows = call_element(call, region, 1), slices = call_element(call, region, 2);
    uint64_t row = call->args[pitches].word ? call->args[pitches].word : width;
    uint64_t slice = call->args[pitches + 1].word ? call->args[pitches + 1].word : rows * row;
    uint64_t offset = call_element(call, origin, 0) + call_element(call, origin, 1) * row +
                      call_element(call, origin, 2) * slice;
    return (struct host_range){call->args[pitches + 2].word + offset,
                               rows && slices ? (slices - 1) * slice + (rows - 1) * row + width
                                              : 0};
}

void host_ranges_of(const struct call *call, struct host_range ranges[2])
{
    switch (call->function->id) {
    case FN_clEnqueueReadBuffer:
    case FN_clEnqueueWriteBuffer:
        ranges[0] = plain_range(call, ARG_clEnqueueReadBuffer_ptr, ARG_clEnqueueReadBuffer_size);
        break;
    case FN_clEnqueueReadBufferRect:
    case FN_clEnqueueWriteBufferRect:
        ranges[0] = box_range(call, ARG_clEnqueueReadBufferRect_region,
                              ARG_clEnqueueReadBufferRect_host_origin,
                              ARG_clEnqueueReadBufferRect_host_row_pitch, 1);
        break;
    case FN_clEnqueueReadImage:
    case FN_clEnqueueWriteImage:
        ranges[0] = box_range(call, ARG_clEnqueueReadImage_region, API_NO_PARAM,
                              ARG_clEnqueueReadImage_row_pitch, LARGEST_PIXEL);
        break;
    case FN_clEnqueueSVMMemcpy:
        ranges[0] = plain_range(call, ARG_clEnqueueSVMMemcpy_dst_ptr, ARG_clEnqueueSVMMemcpy_size);
        ranges[1] = plain_range(call, ARG_clEnqueueSVMMemcpy_src_ptr, ARG_clEnqueueSVMMemcpy_size);
        break;
    case FN_clCreateBuffer:
        ranges[0] = plain_range(call, ARG_clCreateBuffer_host_ptr, ARG_clCreateBuffer_size);
        break;
    default:
        break;
    }
}
