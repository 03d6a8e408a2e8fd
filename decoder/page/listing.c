#include "decoder/page/listing.h"

#include <stdlib.h>

#include "decoder/page/lines.h"
#include "decoder/page/sources.h"
#include "decoder/timeline/command_text.h"
#include "decoder/timeline/scene.h"

enum {
    TEXT_BYTES_A_CALL = 100,
    LEAST_TEXT_BYTES = 1 << 18,
    FOCUS_MARGIN = 10,
    MOST_EXCEPTIONS = 10000, /* calls that are listed though they lie past the limit */
    MOST_MARKS = 2000,       /* of each kind */
    MOST_BINS = 2000,        /* on a track */
    FEWEST_BINS = 20,
    CALLS_A_BIN = 10, /* so that the sums take less room than the listed calls */
    MEMORY_STEPS_A_BIN = 10,
};

/* As in web/run.js. */
enum slice_kind { SLICE_KERNEL, SLICE_TRANSFER, SLICE_OTHER, SLICE_REGION, SLICE_SUM };

struct slice {
    enum slice_kind kind;
    uint32_t track, depth;
    uint64_t start_ns, end_ns;
    uint64_t name, detail; /* strings; of a sum, its count and its busy time */
    uint64_t call;
};

struct listed_call {
    uint64_t start_ns, end_ns, index;
    uint32_t line;
};

struct listed_track {
    struct track track;
    struct slice sum; /* that is still growing */
};

struct memory_step {
    uint64_t time_ns, peak, last;
};

struct listing {
    struct listing_plan plan;
    uint64_t bin_ns;
    struct json *json;
    struct page_lines lines;
    struct page_sources sources;
    VECTOR(struct listed_call) calls;
    VECTOR(struct listed_track) tracks;
    VECTOR(struct memory_step) memory;
    struct writer *slices;
    uint64_t slice_ns, slice_call; /* of the last one written */
    uint64_t seen_calls, exceptions, regions, marks[MARK_END + 1];
    uint64_t summed_calls, summed_others, omitted_marks;
    uint64_t summed_from_ns, summed_to_ns;
};

static void write_slice(struct listing *listing, const struct slice *slice)
{
    struct writer *out = listing->slices;
    write_varint(out, slice->kind);
    write_varint(out, slice->track);
    write_varint(out, slice->depth);
    write_delta(out, &listing->slice_ns, slice->start_ns);
    write_varint(out, slice->end_ns - slice->start_ns);
    write_varint(out, slice->name);
    write_varint(out, slice->detail);
    write_delta(out, &listing->slice_call, slice->call);
}

static void end_sum(struct listing *listing, uint32_t track)
{
    struct slice *sum = &listing->tracks.items[track - 1].sum;
    if (sum->name)
        write_slice(listing, sum);
    sum->name = 0;
}

/* What is nested lies within something that is listed or summed itself. */
static void add_to_sum(struct listing *listing, uint32_t track, unsigned depth, uint64_t start_ns,
                       uint64_t end_ns)
{
    struct slice *sum = &listing->tracks.items[track - 1].sum;
    if (depth)
        return;
    if (start_ns < sum->start_ns || end_ns - sum->start_ns > listing->bin_ns)
        end_sum(listing, track);
    if (!sum->name)
        *sum = (struct slice){.kind = SLICE_SUM, .track = track, .start_ns = start_ns};
    sum->end_ns = end_ns > sum->end_ns ? end_ns : sum->end_ns;
    sum->name++;
    sum->detail += end_ns - start_ns;
}

static bool keeps_call(struct listing *listing, const struct call *call, uint64_t end_ns)
{
    const struct listing_plan *plan = &listing->plan;
    uint64_t position = listing->seen_calls++;
    /* The second bound is for a trace that has grown since it was counted. */
    if (position < plan->limit / 2 ||
        (position + (plan->limit + 1) / 2 >= plan->total && position < plan->total + plan->limit))
        return true;
    if (plan->focus && call->index + FOCUS_MARGIN >= plan->focus &&
        call->index <= plan->focus + FOCUS_MARGIN)
        return true;
    bool stands_out = call_failed(call) || call->outcome != CALL_RETURNED ||
                      end_ns - call->start_ns > listing->bin_ns;
    return stands_out && listing->exceptions++ < MOST_EXCEPTIONS;
}

static void add_call(void *state, uint32_t track, const struct call *call, uint64_t end_ns,
                     const char *kernel)
{
    struct listing *listing = state;
    if (keeps_call(listing, call, end_ns)) {
        end_sum(listing, track);
        *VECTOR_PUSH(listing->calls) = (struct listed_call){
            call->start_ns, end_ns, call->index, page_line(&listing->lines, track, call, kernel)};
        return;
    }
    if (!listing->summed_calls++)
        listing->summed_from_ns = call->start_ns;
    listing->summed_to_ns = call->start_ns;
    add_to_sum(listing, track, call->depth, call->start_ns, end_ns);
}

static bool is_among_summed_calls(const struct listing *listing, uint64_t time_ns)
{
    return listing->summed_calls && time_ns >= listing->summed_from_ns &&
           time_ns <= listing->summed_to_ns;
}

/* False for one that is long enough to be seen by itself. */
static bool sum_if_short(struct listing *listing, const struct slice *slice)
{
    if (slice->end_ns - slice->start_ns > listing->bin_ns)
        return false;
    listing->summed_others++;
    add_to_sum(listing, slice->track, slice->depth, slice->start_ns, slice->end_ns);
    return true;
}

static enum slice_kind slice_kind_of(enum command_kind kind)
{
    if (kind == COMMAND_KERNEL)
        return SLICE_KERNEL;
    return kind >= COMMAND_FIRST_TRANSFER ? SLICE_TRANSFER : SLICE_OTHER;
}

static void add_command(void *state, uint32_t track, uint32_t thread_track,
                        const struct device_command *command)
{
    (void)thread_track;
    struct listing *listing = state;
    struct slice slice = {.kind = slice_kind_of(command->kind),
                          .track = track,
                          .start_ns = command->host.start,
                          .end_ns = command->host.end,
                          .call = command->call};
    if (is_among_summed_calls(listing, command->enqueue_ns) && sum_if_short(listing, &slice))
        return;
    write_command_name(listing->lines.text, command);
    slice.name = page_string(&listing->lines);
    write_command_work(listing->lines.text, command);
    slice.detail = page_string(&listing->lines);
    end_sum(listing, track);
    write_slice(listing, &slice);
}

static void add_region(void *state, uint32_t track, const struct named_region *region)
{
    struct listing *listing = state;
    struct slice slice = {.kind = SLICE_REGION,
                          .track = track,
                          .depth = region->depth,
                          .start_ns = region->start_ns,
                          .end_ns = region->end_ns};
    bool is_surplus = is_among_summed_calls(listing, region->start_ns) ||
                      listing->regions++ >= listing->plan.limit;
    if (is_surplus && sum_if_short(listing, &slice))
        return;
    write_escaped_text(listing->lines.text, region->name);
    slice.name = page_string(&listing->lines);
    write_text(listing->lines.text, region->is_unfinished ? "region, never ended" : "region");
    slice.detail = page_string(&listing->lines);
    end_sum(listing, track);
    write_slice(listing, &slice);
}

static void add_mark(void *state, uint32_t track, const struct mark *mark)
{
    struct listing *listing = state;
    struct json *json = listing->json;
    if (listing->marks[mark->kind]++ >= MOST_MARKS) {
        listing->omitted_marks++;
        return;
    }
    json_begin_object(json, NULL);
    json_text(json, "kind", mark_kind_name(mark->kind));
    json_unsigned(json, "track", track);
    json_unsigned(json, "time", mark->time_ns);
    json_text(json, "name", mark->name);
    json_text(json, "detail", mark->detail);
    if (mark->call)
        json_unsigned(json, "call", mark->call);
    json_end_object(json);
}

static void add_memory(void *state, uint64_t time_ns, uint64_t live_bytes)
{
    struct listing *listing = state;
    size_t count = listing->memory.count;
    struct memory_step *step = count ? &listing->memory.items[count - 1] : NULL;
    if (!step || time_ns - step->time_ns > listing->bin_ns / MEMORY_STEPS_A_BIN) {
        step = VECTOR_PUSH(listing->memory);
        *step = (struct memory_step){.time_ns = time_ns};
    }
    step->peak = live_bytes > step->peak ? live_bytes : step->peak;
    step->last = live_bytes;
}

static void add_track(void *state, const struct track *track)
{
    struct listing *listing = state;
    struct listed_track *listed = VECTOR_PUSH(listing->tracks);
    *listed = (struct listed_track){.track = *track};
    listed->track.name = duplicate(track->name, strlen(track->name));
}

static void observe_sources(void *state, const struct event *event)
{
    struct listing *listing = state;
    page_sources_observe(&listing->sources, event);
}

static int compare_entries(const void *first, const void *second)
{
    const struct listed_call *a = first, *b = second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void json_calls(struct json *json, struct listing *listing)
{
    struct writer *out = writer_open_memory();
    uint64_t start_ns = 0, index = 0, line = 0;
    if (listing->calls.count)
        qsort(listing->calls.items, listing->calls.count, sizeof *listing->calls.items,
              compare_entries);
    for (size_t i = 0; i < listing->calls.count; i++) {
        const struct listed_call *call = &listing->calls.items[i];
        write_delta(out, &start_ns, call->start_ns);
        write_varint(out, call->end_ns - call->start_ns);
        write_delta(out, &index, call->index);
        write_delta(out, &line, call->line);
    }
    json_packed(json, "calls", out);
    json_unsigned(json, "call_count", listing->calls.count);
    writer_close(out);
}

static void json_tracks(struct json *json, struct listing *listing)
{
    json_begin_array(json, "tracks");
    for (size_t i = 0; i < listing->tracks.count; i++) {
        const struct track *track = &listing->tracks.items[i].track;
        end_sum(listing, track->id);
        json_begin_object(json, NULL);
        json_text(json, "name", track->name);
        json_unsigned(json, "rank", track->rank);
        json_end_object(json);
    }
    json_end_array(json);
    json_packed(json, "slices", listing->slices);
}

static void json_memory(struct json *json, const struct listing *listing)
{
    json_begin_array(json, "memory");
    for (size_t i = 0; i < listing->memory.count; i++) {
        const struct memory_step *step = &listing->memory.items[i];
        json_begin_array(json, NULL);
        json_unsigned(json, NULL, step->time_ns);
        json_unsigned(json, NULL, step->peak);
        json_unsigned(json, NULL, step->last);
        json_end_array(json);
    }
    json_end_array(json);
}

static uint64_t bin_width(const struct listing_plan *plan)
{
    uint64_t bins = plan->limit / CALLS_A_BIN / (plan->threads ? plan->threads : 1) + FEWEST_BINS;
    return plan->duration_ns / (bins < MOST_BINS ? bins : MOST_BINS);
}

static void free_listing(struct listing *listing)
{
    for (size_t i = 0; i < listing->tracks.count; i++)
        free((char *)listing->tracks.items[i].track.name);
    free(listing->tracks.items);
    free(listing->calls.items);
    free(listing->memory.items);
    writer_close(listing->slices);
    page_sources_close(&listing->sources);
    page_lines_close(&listing->lines);
}

void json_listing(struct json *json, struct trace *trace, struct listing_plan plan)
{
    struct symbols *symbols = symbols_open(trace);
    struct listing listing = {
        .plan = plan, .bin_ns = bin_width(&plan), .json = json, .slices = writer_open_memory()};
    page_lines_open(&listing.lines, trace_header(trace)->arch, symbols,
                    (size_t)plan.limit * TEXT_BYTES_A_CALL + LEAST_TEXT_BYTES);
    page_sources_open(&listing.sources);

    json_begin_array(json, "marks");
    scene_read(trace, symbols,
               (struct scene_listener){&listing, observe_sources, add_track, add_call, add_command,
                                       add_region, add_mark, add_memory});
    json_end_array(json);
    json_calls(json, &listing);
    json_tracks(json, &listing);
    json_memory(json, &listing);
    json_page_lines(json, &listing.lines);
    json_page_sources(json, &listing.sources);
    json_unsigned(json, "summed_calls", listing.summed_calls);
    json_unsigned(json, "summed_others", listing.summed_others);
    json_unsigned(json, "omitted_marks", listing.omitted_marks);

    free_listing(&listing);
    symbols_close(symbols);
}
