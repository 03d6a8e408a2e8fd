/* Each transfer gets a block of its own, which is filled just before it and freed once the plan
 * knows that it is over. So memory follows the transfers in flight, not the length of the trace. */
#include "decoder/api/image_format.h"
#include "decoder/read/cursor.h"
#include "decoder/read/transfer_region.h"
#include "decoder/replay/builder.h"

enum {
    LARGEST_ELEMENT = 16,
    KEPT_ALIGNMENT = 128, /* of CL_MEM_USE_HOST_PTR: drivers take other paths below it */
    LOANS_SEARCHED = 256, /* for the read that a write takes a part of */
    BLOCK_OF_A_FAILURE = 1 << 30,
};

static struct image_facts facts_of(const struct draft *draft, const struct transfer *transfer)
{
    const struct call *call = draft->call;
    if (!transfer->format) {
        struct handle image =
            transfer->image ? call->args[transfer->image].handle : (struct handle){0};
        return known(draft->builder, builder_defined(draft->builder, image))->image;
    }
    const struct arg *given = &call->args[transfer->format];
    uint32_t format[2] = {0};
    if (given->state == CONTENT_PRESENT && given->size == sizeof format)
        memcpy(format, given->bytes, sizeof format);
    struct image_facts facts = {.element_size = image_element_size(format[0], format[1])};
    if (!facts.element_size)
        facts.element_size = LARGEST_ELEMENT;
    if (transfer->description)
        facts.type = (uint32_t)recorded_argument(call, transfer->description, 0);
    return facts;
}

static struct region region_of(const struct draft *draft, const struct transfer *transfer)
{
    return recorded_region(draft->call, transfer, facts_of(draft, transfer));
}

static uint64_t flags_of(const struct call *call, const struct transfer *transfer)
{
    return transfer->flags ? call->args[transfer->flags].word : 0;
}

bool host_memory_find_shared(const struct builder *builder, uint64_t address, struct term *term)
{
    for (size_t i = builder->shared.count; i-- > 0;) {
        const struct place *allocation = &builder->shared.items[i];
        if (address - allocation->region.start < allocation->region.row_size) {
            *term = variable_term(allocation->base, address - allocation->region.start);
            return true;
        }
    }
    return false;
}

static void add_data_step(struct builder *builder, const struct place *place, struct plan_step step)
{
    const struct region *region = &place->region;
    builder_add_term(builder, variable_term(place->base, region->start));
    builder_add_term(builder, number_term(region->row_size));
    builder_add_term(builder, number_term(region->rows));
    builder_add_term(builder, number_term(region->slices));
    builder_add_term(builder, place->row_pitch ? variable_term(place->row_pitch, 0)
                                               : number_term(region->row_pitch));
    builder_add_term(builder, place->slice_pitch ? variable_term(place->slice_pitch, 0)
                                                 : number_term(region->slice_pitch));
    builder_add_step(builder, step);
}

struct pointer_search {
    const struct builder *builder;
    uint64_t lowest, highest;
    bool has_found;
};

static void search_piece(void *state, const uint8_t *bytes, size_t size)
{
    struct pointer_search *search = state;
    size_t width = trace_header(search->builder->plan->trace)->pointer_size;
    for (size_t offset = 0; offset + width <= size && !search->has_found; offset += width) {
        uint64_t word = load_word(bytes + offset, width);
        search->has_found = word >= search->lowest && word < search->highest &&
                            host_memory_find_shared(search->builder, word, &(struct term){0});
    }
}

static bool holds_shared_pointers(const struct builder *builder, const struct datum *stored)
{
    struct pointer_search search = {.builder = builder, .lowest = UINT64_MAX};
    for (size_t i = 0; i < builder->shared.count; i++) {
        const struct region *region = &builder->shared.items[i].region;
        if (search.lowest > region->start)
            search.lowest = region->start;
        if (search.highest < region->start + region->row_size)
            search.highest = region->start + region->row_size;
    }
    if (builder->shared.count)
        trace_read_blob(builder->plan->trace, stored->hash, stored->size, search_piece, &search);
    return search.has_found;
}

static void add_filling(const struct draft *draft, const struct place *place)
{
    const struct datum *stored = &draft->open->stored;
    bool has_data = stored->size && stored->size == region_size(&place->region) &&
                    trace_has_blob(draft->builder->plan->trace, stored->hash, stored->size);
    if (has_data && holds_shared_pointers(draft->builder, stored))
        builder_limit(draft->builder, "pointers to SVM inside data keep their recorded values",
                      draft->call);
    else if (stored->size && !has_data)
        builder_limit(draft->builder,
                      "zeros stand for data that was lost or is in an unknown image format",
                      draft->call);
    else if (!has_data && draft->succeeded)
        builder_limit(draft->builder,
                      "zeroed data stands for the program's own; record with --capture to keep it",
                      draft->call);
    add_data_step(draft->builder, place,
                  (struct plan_step){.kind = has_data ? STEP_LOAD : STEP_ZERO,
                                     .call = draft->call->index,
                                     .position = draft->position,
                                     .hash = stored->hash});
}

static struct loan *loan_at(const struct builder *builder, const struct word_map *map,
                            uint64_t address)
{
    uint64_t found = word_map_get(map, address);
    return found > 1 ? &builder->loans.items[found - 1] : NULL;
}

static bool will_bring(const struct builder *builder, const struct loan *read,
                       const struct region *region)
{
    uint64_t span = region_span(&read->place.region), offset = region->start - read->address;
    return read->is_read && !read->is_blocking && offset < span &&
           region_span(region) <= span - offset && !order_is_done(builder, &read->command);
}

static const struct loan *pending_read_of(const struct builder *builder,
                                          const struct region *region)
{
    uint64_t same_start = word_map_get(&builder->reads, region->start);
    if (same_start && will_bring(builder, &builder->loans.items[same_start - 1], region))
        return &builder->loans.items[same_start - 1];
    for (size_t back = 1; back < builder->loans.count && back <= LOANS_SEARCHED; back++) {
        const struct loan *loan = &builder->loans.items[builder->loans.count - back];
        if (will_bring(builder, loan, region))
            return loan;
    }
    return NULL;
}

/* A write of what a read or map has yet to bring, as from one device to another, shares its
 * memory. */
static bool share_block_of_read(struct draft *draft, const struct transfer *transfer)
{
    struct builder *builder = draft->builder;
    struct region region = region_of(draft, transfer);
    const struct loan *read = transfer->origin ? NULL : pending_read_of(builder, &region);
    if (!read)
        return false;
    uint64_t offset = read->place.region.start + region.start - read->address;
    draft_give(draft, transfer->pointer, variable_term(read->place.base, offset));
    builder_need(builder, read->command.step);
    if (builder->plan->variables.items[read->place.base].kind == VARIABLE_HOST) {
        known(builder, read->place.base)->references++;
        draft->places[ROLE_SOURCE] = read->place;
    }
    return true;
}

static void lend_block(struct draft *draft, const struct transfer *transfer)
{
    struct builder *builder = draft->builder;
    uint64_t pointer = recorded_pointer(draft->call, transfer);
    struct term shared;
    if (!pointer || host_memory_find_shared(builder, pointer, &shared) ||
        (transfer->role == ROLE_SOURCE && share_block_of_read(draft, transfer)))
        return;
    uint64_t offset =
        flags_of(draft->call, transfer) & MEM_FLAG_USE_HOST_PTR ? pointer % KEPT_ALIGNMENT : 0;
    struct place *place = &draft->places[transfer->role];
    *place = (struct place){.base = builder_add_variable(builder, VARIABLE_HOST, 0),
                            .region = region_of(draft, transfer)};
    struct region *region = &place->region;
    region->start += offset - pointer;
    /* Drivers copy a new image's last row and slice with their padding. */
    uint64_t padded = transfer->format ? product_or_most(region->slices, region->slice_pitch) : 0;
    uint64_t size =
        sum_or_most(region->start, padded > region_span(region) ? padded : region_span(region));
    bool is_cut = !draft->succeeded && size > BLOCK_OF_A_FAILURE;
    builder_add_term(builder, number_term(is_cut ? BLOCK_OF_A_FAILURE : size));
    builder_add_step(builder, (struct plan_step){.kind = STEP_ALLOCATE,
                                                 .result = place->base,
                                                 .call = draft->call->index,
                                                 .position = draft->position});
    if (transfer->role != ROLE_TARGET && !call_failed(draft->call) && !is_cut)
        add_filling(draft, place);
    draft_give(draft, transfer->pointer, variable_term(place->base, offset));
}

static uint32_t give_pitch(struct draft *draft, unsigned position)
{
    if (!position || !draft->call->args[position].word)
        return 0;
    uint32_t pitch = builder_add_variable(draft->builder, VARIABLE_PITCH, 0);
    draft_give(draft, position, (struct term){.kind = TERM_OUTPUT, .variable = pitch});
    return pitch;
}

static void prepare_map(struct draft *draft, const struct transfer *transfer)
{
    struct place *place = &draft->places[ROLE_MAP];
    struct term start = {0};
    if (!draft->succeeded)
        return;
    if (transfer->pointer)
        host_memory_find_shared(draft->builder, recorded_pointer(draft->call, transfer), &start);
    else
        start.variable = draft->result = builder_add_variable(draft->builder, VARIABLE_MAPPED, 0);
    *place = (struct place){.base = start.variable,
                            .row_pitch = give_pitch(draft, transfer->row_pitch),
                            .slice_pitch = give_pitch(draft, transfer->slice_pitch),
                            .region = region_of(draft, transfer)};
    place->region.start = start.number;
}

static void prepare_unmap(struct draft *draft, const struct transfer *transfer)
{
    struct builder *builder = draft->builder;
    uint64_t pointer = recorded_pointer(draft->call, transfer);
    struct loan *mapping = loan_at(builder, &builder->mappings, pointer);
    if (!mapping)
        return;
    draft_give(draft, transfer->pointer,
               variable_term(mapping->place.base, mapping->place.region.start));
    if (call_failed(draft->call))
        return;
    if (draft->open->stored.size || (mapping->is_writable && mapping->is_blocking))
        add_filling(draft, &mapping->place);
    builder_need(builder, mapping->command.step);
    mapping->is_checkable = mapping->is_read = false;
    word_map_set(&builder->mappings, pointer, mapping->hidden + 1);
}

static void prepare_allocation(struct draft *draft, const struct transfer *transfer)
{
    if (!draft->call->result.word)
        return;
    draft->result = builder_add_variable(draft->builder, VARIABLE_SHARED, 0);
    if (transfer->role == ROLE_ALLOCATE_OPEN ||
        flags_of(draft->call, transfer) & MEM_FLAG_FINE_GRAIN)
        builder_limit(draft->builder,
                      "what the program writes straight into fine-grained SVM is missing",
                      draft->call);
}

void host_memory_before(struct draft *draft)
{
    for (const struct transfer *row = NULL; (row = transfer_next(draft->call->function, row));) {
        if (row->role == ROLE_MAP)
            prepare_map(draft, row);
        else if (row->role == ROLE_UNMAP)
            prepare_unmap(draft, row);
        else if (row->role == ROLE_ALLOCATE || row->role == ROLE_ALLOCATE_OPEN)
            prepare_allocation(draft, row);
        else if (row->role != ROLE_FREE)
            lend_block(draft, row);
    }
}

static void add_free(struct builder *builder, uint32_t block, uint32_t user, uint32_t wait)
{
    struct known *freed = known(builder, block);
    if (--freed->references > 0)
        return;
    builder_add_term(builder, variable_term(block, 0));
    builder_need(builder, user);
    builder_need(builder, wait);
    builder_add_step(builder, (struct plan_step){.kind = STEP_FREE,
                                                 .is_attendant = true,
                                                 .position = builder_next_position(builder)});
}

void host_memory_reclaim(struct builder *builder, uint32_t queue, uint32_t wait)
{
    struct known *lender = known(builder, queue);
    for (; queue && lender->first_item < lender->items.count; lender->first_item++) {
        struct loan *loan = &builder->loans.items[lender->items.items[lender->first_item]];
        if (!order_is_done(builder, &loan->command))
            break;
        loan->is_checkable = false;
        add_free(builder, loan->place.base, loan->command.step, wait);
    }
}

static void add_check(struct builder *builder, struct loan *loan, struct datum read_back)
{
    if (!loan->is_checkable || read_back.size != region_size(&loan->place.region))
        return;
    loan->is_checkable = false;
    if (!loan->is_blocking)
        order_await(builder, &loan->command);
    add_data_step(
        builder, &loan->place,
        (struct plan_step){.kind = STEP_CHECK,
                           .function = builder_step(builder, loan->command.step)->function,
                           .call = loan->call,
                           .position = builder_next_position(builder),
                           .hash = read_back.hash});
}

static bool brings_data_to(struct builder *builder, const struct call *call, uint64_t address)
{
    const struct draft draft = {.builder = builder, .call = call};
    for (const struct transfer *row = NULL; (row = transfer_next(call->function, row));) {
        if (row->role == ROLE_TARGET && region_of(&draft, row).start == address)
            return true;
    }
    return false;
}

static bool maps_to_read(const struct call *call)
{
    const struct transfer *row = transfer_next(call->function, NULL);
    return row && row->role == ROLE_MAP && flags_of(call, row) & MAP_FLAG_READ;
}

/* A blocking call's own hash is the first inside it. Another's can come from any thread. */
static struct open_call *unended_reader(struct builder *builder, struct open_call *inside,
                                        uint64_t address)
{
    if (inside && order_is_blocking(inside->call) && !inside->read_back.size &&
        (maps_to_read(inside->call) || brings_data_to(builder, inside->call, address)))
        return inside;
    for (size_t i = 0; i < builder->open.count; i++) {
        struct open_call *open = &builder->open.items[i];
        if (!order_is_blocking(open->call) && brings_data_to(builder, open->call, address))
            return open;
    }
    return NULL;
}

void host_memory_read_back(struct builder *builder, struct open_call *inside, struct datum hash)
{
    struct open_call *reader = unended_reader(builder, inside, hash.address);
    struct loan *loan = loan_at(builder, &builder->reads, hash.address);
    if (inside)
        order_wait_is_over(builder, inside);
    if (reader) {
        reader->read_back = hash;
    } else if (loan && loan->is_checkable) {
        add_check(builder, loan, hash);
    } else {
        /* A map's address is not known until its call has ended. */
        for (size_t i = 0; i < builder->open.count; i++) {
            struct open_call *open = &builder->open.items[i];
            if (!order_is_blocking(open->call) && maps_to_read(open->call))
                open->read_back = hash;
        }
    }
}

/* What the command takes its data from: the object after the queue, or a shared allocation. */
static bool reads_written_memory(const struct draft *draft, const struct transfer *transfer)
{
    uint32_t object = builder_defined(draft->builder, draft->call->args[1].handle);
    if (!object && transfer->role == ROLE_MAP)
        object = draft->places[ROLE_MAP].base;
    return !object || known(draft->builder, object)->is_written;
}

static void add_loan(struct draft *draft, const struct transfer *transfer)
{
    struct builder *builder = draft->builder;
    uint64_t address = region_of(draft, transfer).start;
    uint32_t index = (uint32_t)builder->loans.count;
    struct loan *loan = VECTOR_PUSH(builder->loans);
    *loan = (struct loan){.command = draft->command,
                          .place = draft->places[transfer->role],
                          .address = address,
                          .call = draft->call->index,
                          .is_blocking = order_is_blocking(draft->call)};
    bool is_read = transfer->role == ROLE_TARGET;
    if (transfer->role == ROLE_MAP) {
        uint64_t hidden = word_map_get(&builder->mappings, address);
        loan->hidden = hidden ? (uint32_t)hidden - 1 : 0;
        loan->is_writable = flags_of(draft->call, transfer) != MAP_FLAG_READ;
        is_read = flags_of(draft->call, transfer) & MAP_FLAG_READ;
        word_map_set(&builder->mappings, address, index + 1);
    }
    if (is_read) {
        loan->is_read = true;
        loan->is_checkable = reads_written_memory(draft, transfer);
        word_map_set(&builder->reads, address, index + 1);
        if (draft->open->read_back.address == address)
            add_check(builder, loan, draft->open->read_back);
    }
    if (transfer->role == ROLE_MAP)
        return;
    if (loan->is_blocking) {
        loan->is_checkable = false;
        add_free(builder, loan->place.base, draft->command.step, 0);
    } else if (draft->command.queue) {
        *VECTOR_PUSH(known(builder, draft->command.queue)->items) = index;
    }
}

static void free_with_object(const struct draft *draft, uint32_t block)
{
    struct builder *builder = draft->builder;
    builder_add_term(builder, variable_term(draft->result, 0));
    builder_add_term(builder, (struct term){.kind = TERM_FREEING_CALLBACK});
    builder_add_term(builder, variable_term(block, 0));
    builder_add_call(builder, FN_clSetMemObjectDestructorCallback, draft->position);
}

static void forget_shared(struct builder *builder, const struct call *call, unsigned position)
{
    bool is_list = call->function->params[position].form == FORM_ARRAY;
    for (size_t i = 0; i < (is_list ? call_element_count(call, position) : 1); i++) {
        uint64_t start = recorded_argument(call, position, i);
        size_t found = builder->shared.count;
        while (found > 0 && builder->shared.items[found - 1].region.start != start)
            found--;
        if (found)
            builder->shared.items[found - 1] = builder->shared.items[--builder->shared.count];
    }
}

static void follow(struct draft *draft, const struct transfer *transfer)
{
    struct builder *builder = draft->builder;
    uint32_t base = draft->places[transfer->role].base;
    if (transfer->format && draft->result)
        known(builder, draft->result)->image = facts_of(draft, transfer);
    if (transfer->role == ROLE_FREE) {
        forget_shared(builder, draft->call, transfer->pointer);
    } else if (transfer->role == ROLE_ALLOCATE || transfer->role == ROLE_ALLOCATE_OPEN) {
        if (draft->result)
            *VECTOR_PUSH(builder->shared) =
                (struct place){.base = draft->result, .region = region_of(draft, transfer)};
    } else if (base && transfer->role != ROLE_INITIAL && draft->succeeded) {
        add_loan(draft, transfer);
    } else if (base && draft->result && flags_of(draft->call, transfer) & MEM_FLAG_USE_HOST_PTR) {
        free_with_object(draft, base);
    } else if (base) {
        add_free(builder, base, draft->command.step, 0);
    }
}

void host_memory_after(struct draft *draft)
{
    if (draft->call->outcome != CALL_RETURNED)
        return;
    for (const struct transfer *row = NULL; (row = transfer_next(draft->call->function, row));)
        follow(draft, row);
}
