#include "decoder/model/device_memory.h"

#include <search.h>

#include "decoder/model/image_size.h"
#include "decoder/support/map.h"

struct allocation {
    uint64_t key;
    uint64_t size; /* 0 for a view of another object's memory */
    uint64_t pixel_size;
    uint64_t references; /* with those of its views */
    uint64_t parent;
    UT_hash_handle hh;
};

static struct allocation *find(struct allocation *all, uint64_t key)
{
    struct allocation *found;
    HASH_FIND(hh, all, &key, sizeof key, found);
    return found;
}

/* One that is there already has lost its release to a gap. */
static struct allocation *add(struct allocation **all, uint64_t key)
{
    struct allocation *allocation = find(*all, key);
    if (!allocation) {
        allocation = allocate(1, sizeof *allocation);
        allocation->key = key;
        HASH_ADD(hh, *all, key, sizeof key, allocation);
    }
    return allocation;
}

/* Returns its size. */
static uint64_t discard(struct allocation **all, struct allocation *allocation)
{
    if (!allocation || !*all)
        return 0;
    uint64_t size = allocation->size;
    HASH_DEL(*all, allocation);
    free(allocation);
    return size;
}

static void add_object(struct device_memory *memory, const struct call *call, uint64_t size,
                       uint64_t pixel_size, uint64_t parent)
{
    struct allocation *viewed = find(memory->objects, parent);
    if (viewed)
        viewed->references++;
    struct allocation *object = add(&memory->objects, call->result.word);
    memory->live_bytes -= object->size;
    object->size = parent ? 0 : size;
    memory->live_bytes += object->size;
    object->pixel_size = pixel_size;
    object->references = 1;
    object->parent = parent;
}

static void release_object(struct device_memory *memory, uint64_t key)
{
    for (struct allocation *object;
         (object = find(memory->objects, key)) && --object->references == 0;) {
        key = object->parent;
        memory->live_bytes -= discard(&memory->objects, object);
    }
}

/* Ranges that overlap are equal, so a range of one byte finds the allocation around it. */
static int compare_ranges(const void *first, const void *second)
{
    const struct allocation *a = first, *b = second;
    if (a->key < b->key)
        return b->key - a->key < a->size ? 0 : -1;
    return a->key - b->key < b->size || a->key == b->key ? 0 : 1;
}

static struct allocation *shared_around(const struct device_memory *memory, uint64_t address,
                                        uint64_t size)
{
    struct allocation **found = (struct allocation **)tfind(
        &(struct allocation){.key = address, .size = size}, &memory->shared, compare_ranges);
    return found ? *found : NULL;
}

static void discard_shared(struct device_memory *memory, struct allocation *allocation)
{
    tdelete(allocation, &memory->shared, compare_ranges);
    memory->live_bytes -= allocation->size;
    free(allocation);
}

static void free_shared(struct device_memory *memory, uint64_t address)
{
    struct allocation *allocation = shared_around(memory, address, 1);
    if (allocation && allocation->key == address)
        discard_shared(memory, allocation);
}

static void add_shared(struct device_memory *memory, const struct call *call, unsigned size_at)
{
    struct allocation added = {.key = call->result.word, .size = call->args[size_at].word};
    if (!added.key || !added.size)
        return;
    for (struct allocation *stale; (stale = shared_around(memory, added.key, added.size));)
        discard_shared(memory, stale);
    if (!tsearch(duplicate(&added, sizeof added), &memory->shared, compare_ranges))
        out_of_memory();
    memory->live_bytes += added.size;
}

void device_memory_enter(struct device_memory *memory, const struct call *call)
{
    switch (call->function->id) {
    case FN_clReleaseMemObject:
        release_object(memory, call->args[0].word);
        break;
    case FN_clSVMFree:
    case FN_clSVMFreeARM:
    case FN_clMemFreeINTEL:
    case FN_clMemBlockingFreeINTEL:
        free_shared(memory, call->args[ARG_clSVMFree_svm_pointer].word);
        break;
    case FN_clSVMFreeWithPropertiesKHR:
        free_shared(memory, call->args[ARG_clSVMFreeWithPropertiesKHR_ptr].word);
        break;
    case FN_clEnqueueSVMFree:
    case FN_clEnqueueSVMFreeARM:
        /* A function of the program's does the freeing, if it gave one. */
        for (size_t i = 0; !call->args[ARG_clEnqueueSVMFree_pfn_free_func].word &&
                           i < call_element_count(call, ARG_clEnqueueSVMFree_svm_pointers);
             i++)
            free_shared(memory, call_element(call, ARG_clEnqueueSVMFree_svm_pointers, i));
        break;
    default:
        break;
    }
}

void device_memory_return(struct device_memory *memory, const struct call *call)
{
    const struct arg *args = call->args;
    struct allocation *retained;
    struct image_size image;
    switch (call->function->id) {
    case FN_clRetainMemObject:
        if ((retained = find(memory->objects, args[0].word)))
            retained->references++;
        break;
    case FN_clCreateBuffer:
        add_object(memory, call, args[ARG_clCreateBuffer_size].word, 0, 0);
        break;
    case FN_clCreateBufferWithProperties:
    case FN_clCreateBufferWithPropertiesINTEL:
        add_object(memory, call, args[ARG_clCreateBufferWithProperties_size].word, 0, 0);
        break;
    case FN_clCreateSubBuffer:
        add_object(memory, call, 0, 0, args[ARG_clCreateSubBuffer_buffer].word);
        break;
    case FN_clCreatePipe:
        add_object(memory, call,
                   args[ARG_clCreatePipe_pipe_packet_size].word *
                       args[ARG_clCreatePipe_pipe_max_packets].word,
                   0, 0);
        break;
    case FN_clCreateImage:
    case FN_clCreateImageWithProperties:
    case FN_clCreateImage2D:
    case FN_clCreateImage3D:
        image = image_size_of(call);
        add_object(memory, call, image.bytes, image.pixel_size, image.viewed);
        break;
    case FN_clSVMAlloc:
    case FN_clSVMAllocARM:
        add_shared(memory, call, ARG_clSVMAlloc_size);
        break;
    case FN_clDeviceMemAllocINTEL:
    case FN_clSharedMemAllocINTEL:
        add_shared(memory, call, ARG_clDeviceMemAllocINTEL_size);
        break;
    case FN_clSVMAllocWithPropertiesKHR:
        add_shared(memory, call, ARG_clSVMAllocWithPropertiesKHR_size);
        break;
    default:
        break;
    }
}

void device_memory_free(struct device_memory *memory)
{
    MAP_FREE(memory->objects);
    MAP_FREE(memory->mappings);
    while (memory->shared)
        discard_shared(memory, *(struct allocation **)memory->shared);
}

void device_memory_map(struct device_memory *memory, uint64_t address, uint64_t size)
{
    add(&memory->mappings, address)->size = size;
}

uint64_t device_memory_unmap(struct device_memory *memory, uint64_t address)
{
    return discard(&memory->mappings, find(memory->mappings, address));
}

uint64_t device_memory_pixel_size(const struct device_memory *memory, uint64_t image)
{
    const struct allocation *object = find(memory->objects, image);
    return object ? object->pixel_size : 0;
}

bool device_memory_holds(const struct device_memory *memory, uint64_t address)
{
    return shared_around(memory, address, 1);
}
