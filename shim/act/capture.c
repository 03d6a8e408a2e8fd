/* CLTRACE_CAPTURE: stores what the program hands to the driver, and hashes what it gets back.
 * Memory is looked at once the driver has accepted the call, so its arguments can be trusted. */
#define API_DEFINE_TRANSFERS
#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/act/capture_data.h"
#include "shim/act/capture_ranges.h"
#include "shim/act/own_event.h"
#include "shim/entry/library.h"
#include "shim/record/peek.h"
#include "shim/settings.h"

enum { MEM_TYPE = 0x1100, IMAGE_ELEMENT_SIZE = 0x1111 };

static bool set_up(void)
{
    return setting_switch(SETTING_capture, false);
}

static bool may_show_completion(const struct api_function *function)
{
    return function->traits & WAITS || function->id == FN_clGetEventInfo ||
           function->id == FN_clGetEventProfilingInfo;
}

static bool wants(const struct api_function *function)
{
    return transfer_next(function, NULL) || may_show_completion(function) ||
           function->id == FN_event_notify;
}

static uint64_t read_argument(const void *state, unsigned position, size_t element)
{
    const struct call *call = state;
    uint64_t word = call->words[position], number = 0;
    if (call->function->params[position].form == FORM_VALUE)
        return word;
    peek_number(call->thread, (uintptr_t)word + element * sizeof(size_t), sizeof(size_t), &number);
    return number;
}

static struct region region_of(const struct call *call, const struct transfer *transfer)
{
    struct image_facts facts = {.element_size = 1};
    if (transfer->image || transfer->format) {
        uint64_t image = transfer->image ? call->words[transfer->image] : call->result;
        size_t element_size = 0;
        (void)LIBRARY_STATUS(library_of(call), clGetImageInfo, image, IMAGE_ELEMENT_SIZE,
                             sizeof element_size, WORD_OF(&element_size), 0);
        (void)LIBRARY_STATUS(library_of(call), clGetMemObjectInfo, image, MEM_TYPE,
                             sizeof facts.type, WORD_OF(&facts.type), 0);
        facts.element_size = element_size;
    }
    uint64_t pointer = transfer->pointer ? call->words[transfer->pointer] : call->result;
    return transfer_region(transfer, pointer, facts, read_argument, call);
}

static bool is_blocking(const struct call *call)
{
    unsigned blocking = api_blocking_param(call->function);
    return blocking != API_NO_PARAM && call->words[blocking];
}

static bool is_on_host(const struct call *call, const struct transfer *transfer)
{
    return call->words[transfer->pointer] && !ranges_shared_from(call->words[transfer->pointer]);
}

static bool brings_data_back(const struct call *call, const struct transfer *transfer)
{
    return transfer->role == ROLE_MAP ||
           (transfer->role == ROLE_TARGET && is_on_host(call, transfer));
}

static void store_mapping(const struct call *call, uint64_t start)
{
    struct region region;
    bool is_writable;
    /* The program cannot have touched a mapping that it never saw completed. */
    if (ranges_find_mapping(start, &region, &is_writable) &&
        !ranges_abandon_pending(call, &region) && is_writable)
        capture_store(call->thread, &region);
}

/* Afterwards another thread could be given the same address. */
static void forget_shared(const struct call *call, unsigned position)
{
    const struct api_param *param = &call->function->params[position];
    uint64_t count = param->form == FORM_ARRAY ? call->words[param->count] : 1, start = 1;
    for (size_t i = 0; i < count && start; i++) {
        start = read_argument(call, position, i);
        ranges_remove_shared(start);
    }
}

static void before(const struct call *call, const struct transfer *transfer)
{
    if (transfer->role == ROLE_UNMAP)
        store_mapping(call, call->words[transfer->pointer]);
    else if (transfer->role == ROLE_FREE)
        forget_shared(call, transfer->pointer);
}

static void follow_read(const struct call *call, const struct transfer *transfer, uint64_t event)
{
    struct region region = region_of(call, transfer);
    bool is_hashed = transfer->role == ROLE_TARGET || call->words[transfer->flags] & MAP_FLAG_READ;
    if (transfer->role == ROLE_MAP)
        ranges_add_mapping(&region, call->words[transfer->flags] != MAP_FLAG_READ);
    else
        ranges_abandon_pending(call, &region);
    if (event)
        ranges_add_pending(call, &region, event, is_hashed);
    else if (is_hashed && is_blocking(call))
        capture_hash(call->thread, &region);
}

static void after(const struct call *call, const struct transfer *transfer, uint64_t event)
{
    enum transfer_role role = transfer->role;
    if (brings_data_back(call, transfer)) {
        follow_read(call, transfer, event);
    } else if ((role == ROLE_INITIAL || role == ROLE_SOURCE) && is_on_host(call, transfer)) {
        struct region region = region_of(call, transfer);
        capture_store(call->thread, &region);
    } else if ((role == ROLE_ALLOCATE || role == ROLE_ALLOCATE_OPEN) && call->result) {
        struct region region = region_of(call, transfer);
        ranges_add_shared(&region);
    } else if (role == ROLE_UNMAP) {
        ranges_remove_mapping(call->words[transfer->pointer]);
    }
}

static void capture(struct call *call)
{
    const struct api_function *function = call->function;
    if (function->id == FN_event_notify) {
        /* Drivers can hold the event's lock while they report its earlier stages. */
        if (call->words[ARG_event_notify_event_command_status] == 0)
            ranges_settle(call);
        call_proceed(call);
        return;
    }
    bool needs_event = false;
    for (const struct transfer *row = NULL; (row = transfer_next(function, row));) {
        before(call, row);
        needs_event |= brings_data_back(call, row) && !is_blocking(call);
    }
    uint64_t event = 0;
    if (needs_event)
        event = call_proceed_with_event(call);
    else
        call_proceed(call);
    if (call->thread != thread_in_trace())
        return;
    for (const struct transfer *row = NULL;
         call_status(call) == 0 && (row = transfer_next(function, row));)
        after(call, row, event);
    if (may_show_completion(function) || is_blocking(call))
        ranges_settle(call);
}

const struct act act_capture = {.set_up = set_up, .wants = wants, .around = capture};
