#include "shim/act/capture_ranges.h"

#include <utlist.h>

#include "shim/act/capture_data.h"
#include "shim/entry/library.h"
#include "shim/lock.h"
#include "shim/slab.h"

enum { EVENT_EXECUTION_STATUS = 0x11D3 };

struct range {
    struct range *prev, *next;
    struct region region;
    bool is_writable;
    /* Of a pending read. It stays in its list while a thread is asking about its event. */
    bool is_hashed, is_settled;
    unsigned askers;
    uint64_t event;
    struct library *library;
};

static struct {
    uint32_t generation;
    struct range *shared, *mapped, *pending;
    struct slab slab;
    /* Around all pending reads, so that a series of reads into fresh memory searches nothing. */
    uint64_t pending_start, pending_end;
} ranges;

static struct lock ranges_lock;

static void lock(void)
{
    lock_take(&ranges_lock);
    if (ranges.generation != session.generation)
        ranges = (__typeof__(ranges)){.generation = session.generation};
}

static void unlock(void)
{
    lock_release(&ranges_lock);
}

/* The latest comes first. */
static void add(struct range **list, struct range contents)
{
    struct range *range = slab_take(&ranges.slab, sizeof *range);
    if (!range)
        return;
    *range = contents;
    DL_PREPEND(*list, range);
}

static void discard(struct range **list, struct range *range)
{
    if (range) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it is in the list
        DL_DELETE(*list, range);
        slab_give_back(&ranges.slab, range);
    }
}

static struct range *starting_at(struct range *list, uint64_t start)
{
    while (list && list->region.start != start)
        list = list->next;
    return list;
}

void ranges_add_shared(const struct region *region)
{
    lock();
    add(&ranges.shared, (struct range){.region = *region});
    unlock();
}

void ranges_remove_shared(uint64_t start)
{
    lock();
    discard(&ranges.shared, starting_at(ranges.shared, start));
    unlock();
}

uint64_t ranges_shared_from(uint64_t address)
{
    lock();
    const struct range *range = ranges.shared;
    while (range && address - range->region.start >= range->region.row_size)
        range = range->next;
    uint64_t rest = range ? range->region.start + range->region.row_size - address : 0;
    unlock();
    return rest;
}

void ranges_add_mapping(const struct region *region, bool is_writable)
{
    lock();
    add(&ranges.mapped, (struct range){.region = *region, .is_writable = is_writable});
    unlock();
}

bool ranges_find_mapping(uint64_t start, struct region *region, bool *is_writable)
{
    lock();
    const struct range *range = starting_at(ranges.mapped, start);
    if (range) {
        *region = range->region;
        *is_writable = range->is_writable;
    }
    unlock();
    return range;
}

void ranges_remove_mapping(uint64_t start)
{
    lock();
    discard(&ranges.mapped, starting_at(ranges.mapped, start));
    unlock();
}

void ranges_add_pending(const struct call *call, const struct region *region, uint64_t event,
                        bool is_hashed)
{
    uint64_t end = region->start + region_span(region);
    lock();
    if (!ranges.pending || region->start < ranges.pending_start)
        ranges.pending_start = region->start;
    if (!ranges.pending || end > ranges.pending_end)
        ranges.pending_end = end;
    add(&ranges.pending, (struct range){.region = *region,
                                        .is_hashed = is_hashed,
                                        .event = event,
                                        .library = library_of(call)});
    unlock();
}

/* Without the lock for a moment. A command that failed is settled too, but has read nothing. */
static void ask_about(struct thread *thread, struct range *range)
{
    int32_t status = 0;
    unlock();
    int32_t error = LIBRARY_STATUS(range->library, clGetEventInfo, range->event,
                                   EVENT_EXECUTION_STATUS, sizeof status, WORD_OF(&status), 0);
    lock();
    if (range->is_settled || status > 0)
        return;
    /* Under the lock: another thread must not tell the program that it may reuse the memory. */
    if (range->is_hashed && !error && status == 0)
        capture_hash(thread, &range->region);
    range->is_settled = true;
}

/* From the oldest on. Called, and returns, with the lock. */
static void sweep(struct thread *thread, bool asks)
{
    struct range *range = ranges.pending ? ranges.pending->prev : NULL;
    if (range)
        range->askers++;
    while (range) {
        if (asks && !range->is_settled)
            ask_about(thread, range);
        struct range *later = range == ranges.pending ? NULL : range->prev;
        if (later)
            later->askers++;
        if (--range->askers == 0 && range->is_settled) {
            struct library *library = range->library;
            uint64_t event = range->event;
            discard(&ranges.pending, range);
            unlock();
            (void)LIBRARY_STATUS(library, clReleaseEvent, event);
            lock();
        }
        range = later;
    }
}

void ranges_settle(const struct call *call)
{
    lock();
    sweep(call->thread, true);
    unlock();
}

static bool spans_meet(const struct region *region, uint64_t start, uint64_t end)
{
    return region->start < end && start < region->start + region_span(region);
}

/* Tiles of one picture lie between each other's rows. */
static bool lie_side_by_side(const struct region *a, const struct region *b)
{
    uint64_t pitch = a->row_pitch;
    if (!pitch || b->row_pitch != pitch || a->slice_pitch % pitch || b->slice_pitch % pitch)
        return false;
    uint64_t distance = (b->start % pitch + pitch - a->start % pitch) % pitch;
    return distance >= a->row_size && distance + b->row_size <= pitch;
}

bool ranges_abandon_pending(const struct call *call, const struct region *region)
{
    bool any = false;
    lock();
    bool may_meet = spans_meet(region, ranges.pending_start, ranges.pending_end);
    for (struct range *range = may_meet ? ranges.pending : NULL; range; range = range->next) {
        const struct region *other = &range->region;
        if (!range->is_settled && !lie_side_by_side(region, other) &&
            spans_meet(region, other->start, other->start + region_span(other)))
            any = range->is_settled = true;
    }
    if (any)
        sweep(call->thread, false);
    unlock();
    return any;
}
