#include "decoder/model/command_work.h"

/* Parameters by position. 0 is none, since the queue stands there. */
struct work {
    uint8_t kind;
    uint8_t size, box, image;
    uint8_t source, target; /* addresses, which may be the host's or the device's */
    uint8_t mapped;
};

// clang-format off
#define WORK_MEMBER(row, member, param) .member = ARG_##row##_##param,
#define WORK(row, does, ...) \
    [FN_##row] = {.kind = COMMAND_##does, PP_EACH(WORK_MEMBER, PP_NOTHING, row, __VA_ARGS__)}

static const struct work works[FN_COUNT + 1] = {
    WORK(clEnqueueNDRangeKernel, KERNEL),
    WORK(clEnqueueTask, KERNEL),
    WORK(clEnqueueMarker, MARKER),
    WORK(clEnqueueMarkerWithWaitList, MARKER),
    WORK(clEnqueueBarrierWithWaitList, MARKER),
    WORK(clEnqueueWaitSemaphoresKHR, MARKER),
    WORK(clEnqueueSignalSemaphoresKHR, MARKER),
    WORK(clEnqueueWriteBuffer, HOST_TO_DEVICE, (size, size)),
    WORK(clEnqueueWriteBufferRect, HOST_TO_DEVICE, (box, region)),
    WORK(clEnqueueWriteImage, HOST_TO_DEVICE, (box, region), (image, image)),
    WORK(clEnqueueWriteHostPipeINTEL, HOST_TO_DEVICE, (size, size)),
    WORK(clEnqueueReadBuffer, DEVICE_TO_HOST, (size, size)),
    WORK(clEnqueueReadBufferRect, DEVICE_TO_HOST, (box, region)),
    WORK(clEnqueueReadImage, DEVICE_TO_HOST, (box, region), (image, image)),
    WORK(clEnqueueReadHostPipeINTEL, DEVICE_TO_HOST, (size, size)),
    WORK(clEnqueueCopyBuffer, DEVICE_TO_DEVICE, (size, size)),
    WORK(clEnqueueCopyBufferRect, DEVICE_TO_DEVICE, (box, region)),
    WORK(clEnqueueCopyImage, DEVICE_TO_DEVICE, (box, region), (image, src_image)),
    WORK(clEnqueueCopyImageToBuffer, DEVICE_TO_DEVICE, (box, region), (image, src_image)),
    WORK(clEnqueueCopyBufferToImage, DEVICE_TO_DEVICE, (box, region), (image, dst_image)),
    WORK(clEnqueueSVMMemcpy, HOST_TO_HOST, (size, size), (source, src_ptr), (target, dst_ptr)),
    WORK(clEnqueueSVMMemcpyARM, HOST_TO_HOST, (size, size), (source, src_ptr), (target, dst_ptr)),
    WORK(clEnqueueMemcpyINTEL, HOST_TO_HOST, (size, size), (source, src_ptr), (target, dst_ptr)),
    WORK(clEnqueueFillBuffer, FILL, (size, size)),
    WORK(clEnqueueFillImage, FILL, (box, region), (image, image)),
    WORK(clEnqueueSVMMemFill, FILL, (size, size)),
    WORK(clEnqueueSVMMemFillARM, FILL, (size, size)),
    WORK(clEnqueueMemFillINTEL, FILL, (size, size)),
    WORK(clEnqueueMemsetINTEL, FILL, (size, size)),
    WORK(clEnqueueMapBuffer, MAP, (size, size)),
    WORK(clEnqueueMapImage, MAP, (box, region), (image, image)),
    WORK(clEnqueueSVMMap, MAP, (size, size), (mapped, svm_ptr)),
    WORK(clEnqueueSVMMapARM, MAP, (size, size), (mapped, svm_ptr)),
    WORK(clEnqueueUnmapMemObject, UNMAP, (mapped, mapped_ptr)),
    WORK(clEnqueueSVMUnmap, UNMAP, (mapped, svm_ptr)),
    WORK(clEnqueueSVMUnmapARM, UNMAP, (mapped, svm_ptr)),
};
// clang-format on

const char *command_kind_name(enum command_kind kind)
{
    static const char *const names[COMMAND_KIND_COUNT] = {
        [COMMAND_OTHER] = "other",
        [COMMAND_KERNEL] = "kernel",
        [COMMAND_MARKER] = "marker",
        [COMMAND_HOST_TO_DEVICE] = "host-to-device",
        [COMMAND_DEVICE_TO_HOST] = "device-to-host",
        [COMMAND_DEVICE_TO_DEVICE] = "device-to-device",
        [COMMAND_HOST_TO_HOST] = "host-to-host",
        [COMMAND_FILL] = "fill",
        [COMMAND_MAP] = "map",
        [COMMAND_UNMAP] = "unmap",
    };
    return names[kind];
}

static void describe_range(struct device_command *command, const struct call *call)
{
    size_t count = call_element_count(call, ARG_clEnqueueNDRangeKernel_global_work_size);
    command->dimensions = count < 3 ? (unsigned)count : 3;
    for (unsigned i = 0; i < command->dimensions; i++) {
        command->global[i] = call_element(call, ARG_clEnqueueNDRangeKernel_global_work_size, i);
        command->local[i] = call_element(call, ARG_clEnqueueNDRangeKernel_local_work_size, i);
    }
}

static enum command_kind direction(bool from_device, bool to_device)
{
    if (from_device)
        return to_device ? COMMAND_DEVICE_TO_DEVICE : COMMAND_DEVICE_TO_HOST;
    return to_device ? COMMAND_HOST_TO_DEVICE : COMMAND_HOST_TO_HOST;
}

void command_describe_work(struct device_command *command, const struct call *call,
                           struct device_memory *memory)
{
    const struct work *work = &works[call->function->id];
    const struct arg *args = call->args;
    command->kind = work->kind;
    if (call->function->id == FN_clEnqueueNDRangeKernel)
        describe_range(command, call);
    if (work->source)
        command->kind = direction(device_memory_holds(memory, args[work->source].word),
                                  device_memory_holds(memory, args[work->target].word));
    if (work->size)
        command->bytes = args[work->size].word;
    if (work->box)
        command->bytes = call_element(call, work->box, 0) * call_element(call, work->box, 1) *
                         call_element(call, work->box, 2);
    if (work->image)
        command->bytes *= device_memory_pixel_size(memory, args[work->image].word);
    if (work->kind == COMMAND_UNMAP)
        command->bytes = device_memory_unmap(memory, args[work->mapped].word);
}

uint64_t call_mapped_address(const struct call *call)
{
    unsigned mapped = works[call->function->id].mapped;
    return mapped ? call->args[mapped].word : call->result.word;
}
