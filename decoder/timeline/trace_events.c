#include "decoder/timeline/trace_events.h"

#include "decoder/output/location.h"
#include "decoder/output/value_text.h"
#include "decoder/timeline/command_text.h"
#include "decoder/timeline/scene.h"

/* Viewers take the operating system's ids for unique, which those of several hosts are not. So
 * processes and tracks are numbered through the whole file, and the real ids are in their names. */
struct exporter {
    struct writer *out;
    struct json *json;
    uint64_t event_count, flow_count, track_count;
    const struct trace *trace;
    struct symbols *symbols;
    uint64_t process;
    uint64_t offset_ns;
};

static struct json *begin_event(struct exporter *exporter, const char *phase, uint32_t track)
{
    if (exporter->event_count++)
        write_char(exporter->out, ',');
    json_begin_object(exporter->json, NULL);
    json_text(exporter->json, "ph", phase);
    json_unsigned(exporter->json, "pid", exporter->process);
    json_unsigned(exporter->json, "tid", exporter->process + (track ? track - 1 : 0));
    return exporter->json;
}

static struct json *begin_timed(struct exporter *exporter, const char *phase, uint32_t track,
                                const char *category, uint64_t time_ns)
{
    struct json *json = begin_event(exporter, phase, track);
    json_text(json, "cat", category);
    json_thousandths(json, "ts", exporter->offset_ns + time_ns);
    return json;
}

static struct json *begin_slice(struct exporter *exporter, uint32_t track, const char *category,
                                uint64_t start_ns, uint64_t end_ns)
{
    struct json *json = begin_timed(exporter, "X", track, category, start_ns);
    json_thousandths(json, "dur", end_ns - start_ns);
    return json;
}

static struct json *begin_metadata(struct exporter *exporter, uint32_t track, const char *name)
{
    struct json *json = begin_event(exporter, "M", track);
    json_text(json, "name", name);
    json_begin_object(json, "args");
    return json;
}

static void end_args_and_event(struct json *json)
{
    json_end_object(json);
    json_end_object(json);
}

static void name_process(void *state, const struct event *event)
{
    struct exporter *exporter = state;
    if (event->kind != EVENT_NOTE || event->note->kind != NOTE_process)
        return;
    struct json *json = begin_metadata(exporter, 0, "process_name");
    write_process_name(json_begin_string(json, "name"), exporter->trace, event->note);
    json_end_string(json);
    end_args_and_event(json);
}

static void add_track(void *state, const struct track *track)
{
    struct exporter *exporter = state;
    exporter->track_count = track->id;
    json_text(begin_metadata(exporter, track->id, "thread_name"), "name", track->name);
    end_args_and_event(exporter->json);
    json_unsigned(begin_metadata(exporter, track->id, "thread_sort_index"), "sort_index",
                  track->rank);
    end_args_and_event(exporter->json);
}

static void add_call(void *state, uint32_t track, const struct call *call, uint64_t end_ns,
                     const char *kernel)
{
    struct exporter *exporter = state;
    struct json *json = begin_slice(exporter, track, call_is_callback(call) ? "callback" : "call",
                                    call->start_ns, end_ns);
    json_text(json, "name", call->function->name);
    json_begin_object(json, "args");
    json_unsigned(json, "index", call->index);
    write_call(json_begin_string(json, "call"), call, TEXT_DEFAULT_LIMIT);
    json_end_string(json);
    if (kernel) {
        write_escaped_text(json_begin_string(json, "kernel"), kernel);
        json_end_string(json);
    }
    write_outcome(json_begin_string(json, "outcome"), call);
    json_end_string(json);
    write_location(json_begin_string(json, "site"), symbol_of_site(exporter->symbols, call));
    json_end_string(json);
    end_args_and_event(json);
}

static void add_flow_end(struct exporter *exporter, const char *phase, uint32_t track,
                         uint64_t time_ns)
{
    struct json *json = begin_timed(exporter, phase, track, "enqueue", time_ns);
    json_text(json, "name", "enqueue");
    json_unsigned(json, "id", exporter->flow_count);
    json_text(json, "bp", "e"); /* binds it to the enclosing slice, not the next */
    json_end_object(json);
}

static void add_command(void *state, uint32_t track, uint32_t thread_track,
                        const struct device_command *command)
{
    struct exporter *exporter = state;
    const struct command_times *times = &command->host;
    struct json *json =
        begin_slice(exporter, track, command_kind_name(command->kind), times->start, times->end);
    write_command_name(json_begin_string(json, "name"), command);
    json_end_string(json);
    json_begin_object(json, "args");
    json_unsigned(json, "index", command->call);
    write_command_work(json_begin_string(json, "work"), command);
    json_end_string(json);
    json_unsigned(json, "waited_ns", times->start - times->queued);
    json_unsigned(json, "device_ns", command->duration_ns);
    end_args_and_event(json);

    /* A viewer looks for the slice around each end of an arrow, so neither lies on an edge. */
    exporter->flow_count++;
    add_flow_end(exporter, "s", thread_track, command->enqueue_ns + 1);
    add_flow_end(exporter, "f", track, times->start + (times->end > times->start));
}

static void add_region(void *state, uint32_t track, const struct named_region *region)
{
    struct json *json = begin_slice(state, track, "region", region->start_ns, region->end_ns);
    write_escaped_text(json_begin_string(json, "name"), region->name);
    json_end_string(json);
    json_end_object(json);
}

static void add_mark(void *state, uint32_t track, const struct mark *mark)
{
    struct json *json = begin_timed(state, "i", track, mark_kind_name(mark->kind), mark->time_ns);
    json_text(json, "name", mark->name);
    json_text(json, "s", track ? "t" : "p");
    json_begin_object(json, "args");
    json_text(json, "detail", mark->detail);
    end_args_and_event(json);
}

static void add_memory(void *state, uint64_t time_ns, uint64_t live_bytes)
{
    struct json *json = begin_timed(state, "C", 0, "memory", time_ns);
    json_text(json, "name", "device memory");
    json_begin_object(json, "args");
    json_unsigned(json, "bytes", live_bytes);
    end_args_and_event(json);
}

static bool add_trace(struct exporter *exporter, const char *path, uint64_t zero_ns)
{
    struct trace *trace = trace_open(path, 0);
    if (!trace)
        return false;
    exporter->trace = trace;
    exporter->symbols = symbols_open(trace);
    exporter->offset_ns = trace_header(trace)->start_unix_ns - zero_ns;
    exporter->process += exporter->track_count;
    exporter->track_count = 1;
    scene_read(trace, exporter->symbols,
               (struct scene_listener){exporter, name_process, add_track, add_call, add_command,
                                       add_region, add_mark, add_memory});
    symbols_close(exporter->symbols);
    trace_close(trace);
    return true;
}

bool write_trace_events(struct writer *out, char *const *paths, size_t count)
{
    uint64_t zero_ns;
    if (!find_earliest_start(paths, count, &zero_ns))
        return false;
    struct exporter exporter = {.out = out, .json = json_open(out), .process = 1};
    bool is_whole = true;
    write_text(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    for (size_t i = 0; i < count && is_whole && !out->error; i++)
        is_whole = add_trace(&exporter, paths[i], zero_ns);
    write_text(out, "]}\n");
    json_close(exporter.json);
    return is_whole;
}
