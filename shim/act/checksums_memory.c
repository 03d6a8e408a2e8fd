#include "shim/act/checksums_memory.h"

#include "shim/act/capture_ranges.h"
#include "shim/act/checksums_order.h"
#include "shim/opencl.h"

static const char refused[] = "the driver would not read an argument";

static size_t image_fact(struct library *library, uint64_t image, cl_image_info name)
{
    size_t fact = 0;
    (void)LIBRARY_STATUS(library, clGetImageInfo, image, name, sizeof fact, WORD_OF(&fact), 0);
    return fact;
}

static void describe_image(struct library *library, cl_mem_object_type type, struct memory *memory)
{
    uint64_t image = memory->handle;
    size_t depth = 1;
    memory->pixel_size = image_fact(library, image, CL_IMAGE_ELEMENT_SIZE);
    memory->width = image_fact(library, image, CL_IMAGE_WIDTH);
    if (type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        memory->height = 1;
    else if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        memory->height = image_fact(library, image, CL_IMAGE_ARRAY_SIZE);
    else
        memory->height = image_fact(library, image, CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        depth = image_fact(library, image, CL_IMAGE_DEPTH);
    else if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        depth = image_fact(library, image, CL_IMAGE_ARRAY_SIZE);
    memory->size = (uint64_t)memory->pixel_size * memory->width * memory->height * depth;
    if (memory->size && SURVEY_PIECE_SIZE % memory->pixel_size)
        memory->size = 0;

    cl_image_format format = {0};
    (void)LIBRARY_STATUS(library, clGetImageInfo, image, CL_IMAGE_FORMAT, sizeof format,
                         WORD_OF(&format), 0);
    if (format.image_channel_data_type == CL_FLOAT)
        memory->channel = (struct element){.size = sizeof(cl_float), .is_floating = true};
    else if (format.image_channel_data_type == CL_HALF_FLOAT)
        memory->channel = (struct element){.size = sizeof(cl_half), .is_floating = true};
}

struct memory memory_of_object(struct library *library, uint64_t mem)
{
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    size_t size = 0;
    (void)LIBRARY_STATUS(library, clGetMemObjectInfo, mem, CL_MEM_TYPE, sizeof type, WORD_OF(&type),
                         0);
    (void)LIBRARY_STATUS(library, clGetMemObjectInfo, mem, CL_MEM_FLAGS, sizeof flags,
                         WORD_OF(&flags), 0);
    if (type == CL_MEM_OBJECT_BUFFER)
        (void)LIBRARY_STATUS(library, clGetMemObjectInfo, mem, CL_MEM_SIZE, sizeof size,
                             WORD_OF(&size), 0);
    struct memory memory = {
        .handle = mem,
        .size = size,
        .is_read_only = flags & CL_MEM_READ_ONLY,
        .is_hidden_from_host = flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY),
    };
    if (type > CL_MEM_OBJECT_BUFFER && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER)
        describe_image(library, type, &memory);
    return memory;
}

struct memory memory_at(uint64_t address)
{
    return (struct memory){
        .handle = address, .size = ranges_shared_from(address), .is_shared = true};
}

/* Takes the status and the event of a command that has just been enqueued. */
static const char *await(const struct reader *reader, int32_t status, const cl_event *event)
{
    return status ? refused : order_await(reader->library, reader->queue, WORD_OF(*event));
}

const char *reader_catch_up(const struct reader *reader, uint64_t event_count, uint64_t events)
{
    const cl_event *list = (const cl_event *)(uintptr_t)events;
    const char *obstacle = NULL;
    for (size_t i = 0; i < event_count && !obstacle; i++)
        obstacle = await(reader, LIBRARY_STATUS(reader->library, clRetainEvent, WORD_OF(list[i])),
                         &list[i]);
    if (event_count)
        return obstacle;
    cl_event marker;
    return await(reader,
                 LIBRARY_STATUS(reader->library, clEnqueueMarker, reader->queue, WORD_OF(&marker)),
                 &marker);
}

struct box {
    size_t origin[3], region[3];
};

/* The rest of a row, or whole rows of one slice. Shortens `size` to fit. */
static struct box next_box(const struct memory *image, uint64_t offset, size_t *size)
{
    uint64_t pixel = offset / image->pixel_size, row = pixel / image->width;
    size_t x = (size_t)(pixel % image->width), y = (size_t)(row % image->height);
    size_t pixels = *size / image->pixel_size;
    size_t width = pixels < image->width - x ? pixels : image->width - x;
    size_t rows = width == image->width ? pixels / width : 1;
    rows = rows < image->height - y ? rows : image->height - y;
    *size = width * rows * image->pixel_size;
    return (struct box){{x, y, (size_t)(row / image->height)}, {width, rows, 1}};
}

static const char *copy_to_scratch(struct reader *reader, const struct memory *memory,
                                   const struct box *box, uint64_t offset, size_t size)
{
    struct library *library = reader->library;
    if (!reader->scratch) {
        cl_context context = NULL;
        (void)LIBRARY_STATUS(library, clGetMemObjectInfo, memory->handle, CL_MEM_CONTEXT,
                             sizeof(cl_context), WORD_OF(&context), 0);
        const uint64_t words[] = {WORD_OF(context), CL_MEM_READ_WRITE, SURVEY_PIECE_SIZE, 0, 0};
        reader->scratch = library_call(library, FN_clCreateBuffer, words, 0);
    }
    if (!reader->scratch)
        return refused;
    cl_event event;
    int32_t status =
        memory->pixel_size
            ? LIBRARY_STATUS(library, clEnqueueCopyImageToBuffer, reader->queue, memory->handle,
                             reader->scratch, WORD_OF(box->origin), WORD_OF(box->region), 0, 0, 0,
                             WORD_OF(&event))
            : LIBRARY_STATUS(library, clEnqueueCopyBuffer, reader->queue, memory->handle,
                             reader->scratch, offset, 0, size, 0, 0, WORD_OF(&event));
    return await(reader, status, &event);
}

/* Reads into the piece from `done` on, and shortens `size` to what it has read. */
static const char *read_some(struct reader *reader, const struct memory *memory, uint64_t offset,
                             size_t done, size_t *size)
{
    struct library *library = reader->library;
    struct box box = memory->pixel_size ? next_box(memory, offset, size) : (struct box){0};
    uint64_t queue = reader->queue, target = WORD_OF(reader->piece + done);
    cl_event event;
    int32_t status;
    if (memory->is_hidden_from_host) {
        const char *obstacle = copy_to_scratch(reader, memory, &box, offset, *size);
        if (obstacle)
            return obstacle;
        status = LIBRARY_STATUS(library, clEnqueueReadBuffer, queue, reader->scratch, CL_FALSE, 0,
                                *size, target, 0, 0, WORD_OF(&event));
    } else if (memory->pixel_size) {
        status = LIBRARY_STATUS(library, clEnqueueReadImage, queue, memory->handle, CL_FALSE,
                                WORD_OF(box.origin), WORD_OF(box.region), 0, 0, target, 0, 0,
                                WORD_OF(&event));
    } else if (memory->is_shared) {
        status = LIBRARY_STATUS(library, clEnqueueSVMMemcpy, queue, CL_FALSE, target,
                                memory->handle + offset, *size, 0, 0, WORD_OF(&event));
    } else {
        status = LIBRARY_STATUS(library, clEnqueueReadBuffer, queue, memory->handle, CL_FALSE,
                                offset, *size, target, 0, 0, WORD_OF(&event));
    }
    const char *obstacle = await(reader, status, &event);
    /* The read may still happen, so the piece is left to it. */
    if (obstacle && !status)
        reader->piece = NULL;
    return obstacle;
}

const char *reader_survey(struct reader *reader, const struct memory *memory, struct survey *survey)
{
    if (!reader->piece && !(reader->piece = os_allocate(SURVEY_PIECE_SIZE)))
        return "memory ran out";
    for (uint64_t start = 0; start < memory->size; start += SURVEY_PIECE_SIZE) {
        uint64_t rest = memory->size - start;
        size_t length = rest < SURVEY_PIECE_SIZE ? (size_t)rest : SURVEY_PIECE_SIZE;
        for (size_t done = 0, size; done < length; done += size) {
            size = length - done;
            const char *obstacle = read_some(reader, memory, start + done, done, &size);
            if (obstacle)
                return obstacle;
        }
        survey_add(survey, reader->piece, length);
    }
    return NULL;
}

void reader_close(struct reader *reader)
{
    if (reader->piece)
        os_free(reader->piece, SURVEY_PIECE_SIZE);
    if (reader->scratch)
        (void)LIBRARY_STATUS(reader->library, clReleaseMemObject, reader->scratch);
}
