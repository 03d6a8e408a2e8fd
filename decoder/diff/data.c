#include "decoder/diff/data.h"

#include <stdlib.h>

#include "cltrace/api/transfers.h"
#include "decoder/read/transfer_region.h"
#include "decoder/support/map.h"

struct data_name {
    UT_hash_handle hh;
    char text[];
};

/* Noted inside a call that may be the read itself, and whose address may be its result. */
struct early_read {
    uint32_t thread;
    uint64_t address, size, hash;
};

void data_init(struct data *data)
{
    word_map_init(&data->launch_by_thread);
    word_map_init(&data->read_by_address);
}

static const char *intern(struct data *data, const struct field *field)
{
    struct data_name *name;
    HASH_FIND(hh, data->names, field->text, field->size, name);
    if (!name) {
        name = allocate(1, sizeof *name + field->size + 1);
        memcpy(name->text, field->text, field->size);
        HASH_ADD(hh, data->names, text, field->size, name);
    }
    return name->text;
}

static void take_checksum(struct data *data, const struct event *event)
{
    const struct field *fields = event->note->fields;
    uint64_t launch = word_map_get(&data->launch_by_thread, event->thread);
    if (launch && launch <= UINT32_MAX)
        *VECTOR_PUSH(data->list) =
            (struct datum){.step = (uint32_t)(launch - 1),
                           .argument = (uint32_t)fields[FIELD_checksum_argument].number,
                           .kernel = intern(data, &fields[FIELD_checksum_kernel]),
                           .name = intern(data, &fields[FIELD_checksum_name]),
                           .size = fields[FIELD_checksum_size].number,
                           .hash = fields[FIELD_checksum_hash].number,
                           .hash_before = fields[FIELD_checksum_hash_before].number,
                           .changes = fields[FIELD_checksum_changes].number,
                           .nans = fields[FIELD_checksum_nans].number,
                           .infinities = fields[FIELD_checksum_infinities].number};
}

static void take_read(struct data *data, const struct early_read *read)
{
    uint64_t step = word_map_get(&data->read_by_address, read->address);
    if (step)
        *VECTOR_PUSH(data->list) =
            (struct datum){.step = (uint32_t)(step - 1), .size = read->size, .hash = read->hash};
}

static void take_end(struct data *data, const struct call *call, uint32_t step)
{
    const struct api_function *function = call->function;
    if (function->id == FN_clEnqueueNDRangeKernel || function->id == FN_clEnqueueTask)
        word_map_set(&data->launch_by_thread, call->thread, (uint64_t)step + 1);
    bool has_enqueued = function->traits & ENQUEUES && !call_failed(call);
    for (const struct transfer *row = NULL; has_enqueued && (row = transfer_next(function, row));) {
        /* An image's format decides how long the region is, but not where it starts. */
        if (row->role == ROLE_TARGET || row->role == ROLE_MAP)
            word_map_set(&data->read_by_address,
                         recorded_region(call, row, (struct image_facts){.element_size = 1}).start,
                         (uint64_t)step + 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < data->early_reads.count; i++) {
        if (data->early_reads.items[i].thread == call->thread)
            take_read(data, &data->early_reads.items[i]);
        else
            data->early_reads.items[kept++] = data->early_reads.items[i];
    }
    data->early_reads.count = kept;
}

static void take_read_back(struct data *data, const struct event *event)
{
    enum { MOST_EARLY_READS = 256 };
    const struct field *fields = event->note->fields;
    struct early_read read = {event->thread, fields[FIELD_read_back_address].number,
                              fields[FIELD_read_back_size].number,
                              fields[FIELD_read_back_hash].number};
    if (event->call && transfer_next(event->call->function, NULL) &&
        data->early_reads.count < MOST_EARLY_READS)
        *VECTOR_PUSH(data->early_reads) = read;
    else
        take_read(data, &read);
}

static void forget_steps(struct data *data)
{
    word_map_free(&data->launch_by_thread);
    word_map_free(&data->read_by_address);
}

void data_observe(struct data *data, const struct event *event, uint32_t step)
{
    if (event->kind == EVENT_END) {
        take_end(data, event->call, step);
    } else if (event->kind == EVENT_GAP) {
        /* The notes that follow may belong to calls that are lost. */
        forget_steps(data);
        data_init(data);
    } else if (event->kind == EVENT_NOTE && event->note->kind == NOTE_checksum) {
        take_checksum(data, event);
    } else if (event->kind == EVENT_NOTE && event->note->kind == NOTE_read_back) {
        take_read_back(data, event);
    }
}

static uint64_t rank_of(const struct datum *datum)
{
    return (uint64_t)datum->step << 32 | datum->argument;
}

static int order_data(const void *a, const void *b)
{
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

void data_conclude(struct data *data)
{
    forget_steps(data);
    free(data->early_reads.items);
    if (data->list.count)
        qsort(data->list.items, data->list.count, sizeof *data->list.items, order_data);
}

void data_free(struct data *data)
{
    MAP_FREE(data->names);
    free(data->list.items);
}

/* The position of the step's first datum, or of a later step's. */
static size_t first_from(const struct data *data, uint32_t step)
{
    size_t low = 0, high = data->list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (data->list.items[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct datum *datum_at(const struct data *data, size_t position, uint32_t step)
{
    bool is_of_step = position < data->list.count && data->list.items[position].step == step;
    return is_of_step ? &data->list.items[position] : NULL;
}

/* Where a kernel found different bytes and changed them alike, the difference is not its own: it
 * is mostly memory that nobody has written. */
static bool differs(const struct datum *a, const struct datum *b)
{
    return a->hash != b->hash && (a->hash_before == b->hash_before || a->changes != b->changes);
}

bool data_differ(const struct data *const sides[2], const uint32_t steps[2],
                 const struct datum *found[2])
{
    size_t in_a = first_from(sides[0], steps[0]), in_b = first_from(sides[1], steps[1]);
    while ((found[0] = datum_at(sides[0], in_a, steps[0])) &&
           (found[1] = datum_at(sides[1], in_b, steps[1]))) {
        if (found[0]->argument == found[1]->argument && !found[0]->kernel == !found[1]->kernel &&
            differs(found[0], found[1]))
            return true;
        in_a += found[0]->argument <= found[1]->argument;
        in_b += found[1]->argument <= found[0]->argument;
    }
    return false;
}
