#include "decoder/timeline/scene.h"

#include <inttypes.h>

#include "decoder/model/installation.h"
#include "decoder/output/location.h"
#include "decoder/output/value_text.h"
#include "decoder/support/map.h"
#include "decoder/timeline/lanes.h"

enum { FIRST_QUEUE_RANK = 1 << 30 };

/* Commands that overlap, as on an out-of-order queue, each need a track of their own. */
struct queue_lanes {
    uint32_t queue;
    struct lanes lanes;
    VECTOR(uint32_t) tracks; /* by lane */
    UT_hash_handle hh;
};

struct scene {
    struct scene_listener listener;
    struct installation installation;
    struct marker marker;
    struct activity *activity;
    struct word_map thread_tracks; /* by kind and thread */
    struct queue_lanes *queues;
    uint32_t track_count;
};

static uint32_t add_track(struct scene *scene, enum track_kind kind, uint32_t rank, char *name)
{
    scene->listener.track(scene->listener.state,
                          &(struct track){++scene->track_count, kind, rank, name});
    free(name);
    return scene->track_count;
}

static uint32_t thread_track(struct scene *scene, enum track_kind kind, uint32_t thread)
{
    uint64_t key = (uint64_t)kind << 32 | thread;
    uint32_t track = (uint32_t)word_map_get(&scene->thread_tracks, key);
    if (!track) {
        char *name =
            format_text("thread %" PRIu32 "%s", thread, kind == TRACK_REGIONS ? " regions" : "");
        track = add_track(scene, kind, (2 * thread + kind) % FIRST_QUEUE_RANK, name);
        word_map_set(&scene->thread_tracks, key, track);
    }
    return track;
}

static char *lane_name(const struct scene *scene, const struct device_command *command, size_t lane)
{
    struct writer *out = writer_open_memory();
    write_handle(out, command->queue);
    if (lane)
        write_format(out, " lane %zu", lane + 1);
    const described_list *devices = &scene->installation.devices;
    for (size_t i = 0; i < devices->count; i++) {
        const char *name = devices->items[i].answers[ANSWER_NAME];
        if (name && devices->items[i].handle.number == command->device.number) {
            write_text(out, " on ");
            write_escaped_text(out, name);
        }
    }
    return writer_close_to_text(out);
}

static struct queue_lanes *lanes_of(struct scene *scene, uint32_t number)
{
    return MAP_GET(scene->queues, queue, number);
}

static uint32_t command_track(struct scene *scene, const struct device_command *command)
{
    struct queue_lanes *queue = lanes_of(scene, command->queue.number);
    size_t lane =
        lanes_place(&queue->lanes, (struct interval){command->host.start, command->host.end});
    if (lane == queue->tracks.count)
        *VECTOR_PUSH(queue->tracks) = add_track(scene, TRACK_QUEUE, FIRST_QUEUE_RANK + queue->queue,
                                                lane_name(scene, command, lane));
    return queue->tracks.items[lane];
}

static void tell_command(void *state, const struct device_command *command)
{
    struct scene *scene = state;
    if (command->outcome != COMMAND_TIMED) {
        marker_observe_command(&scene->marker, command);
        return;
    }
    uint32_t thread = thread_track(scene, TRACK_THREAD, command->thread);
    scene->listener.command(scene->listener.state, command_track(scene, command), thread, command);
}

static void tell_region(void *state, const struct named_region *region)
{
    struct scene *scene = state;
    scene->listener.region(scene->listener.state,
                           thread_track(scene, TRACK_REGIONS, region->thread), region);
}

static void tell_memory(void *state, uint64_t time_ns, uint64_t live_bytes)
{
    struct scene *scene = state;
    scene->listener.memory(scene->listener.state, time_ns, live_bytes);
}

static void tell_mark(void *state, const struct mark *mark)
{
    struct scene *scene = state;
    uint32_t track = mark->thread ? thread_track(scene, TRACK_THREAD, mark->thread) : 0;
    scene->listener.mark(scene->listener.state, track, mark);
}

static void tell_call(struct scene *scene, const struct event *event)
{
    const struct call *call = event->call;
    uint64_t end_ns = call->start_ns + call->duration_ns;
    if (call->outcome != CALL_RETURNED && event->time_ns > end_ns)
        end_ns = event->time_ns;
    scene->listener.call(scene->listener.state, thread_track(scene, TRACK_THREAD, call->thread),
                         call, end_ns, activity_kernel_of(scene->activity, call));
}

void scene_read(struct trace *trace, struct symbols *symbols, struct scene_listener listener)
{
    struct scene scene = {.listener = listener};
    scene.marker = (struct marker){
        .arch = trace_header(trace)->arch, .symbols = symbols, .tell = tell_mark, .state = &scene};
    word_map_init(&scene.thread_tracks);
    word_map_init(&scene.marker.fp_controls);
    word_map_init(&scene.marker.unfinished_queues);
    scene.activity = activity_open((struct activity_listener){
        .state = &scene, .command = tell_command, .memory = tell_memory, .region = tell_region});
    for (struct event event; trace_next(trace, &event);) {
        listener.event(listener.state, &event);
        installation_observe(&scene.installation, trace, &event);
        if (event.kind == EVENT_END)
            tell_call(&scene, &event);
        marker_observe(&scene.marker, &event);
        activity_observe(scene.activity, &event);
    }
    activity_close(scene.activity);
    for (struct queue_lanes *queue = scene.queues; queue; queue = queue->hh.next) {
        lanes_free(&queue->lanes);
        free(queue->tracks.items);
    }
    MAP_FREE(scene.queues);
    installation_free(&scene.installation);
    word_map_free(&scene.thread_tracks);
    word_map_free(&scene.marker.fp_controls);
    word_map_free(&scene.marker.unfinished_queues);
}

void write_process_name(struct writer *out, const struct trace *trace, const struct note *process)
{
    const char *program = process->fields[FIELD_process_program].text;
    const struct field *rank = &process->fields[FIELD_process_rank];
    write_escaped_text(out, base_name(*program ? program : trace_path(trace)));
    write_format(out, " (pid %" PRIu32 "%s", trace_header(trace)->pid, rank->size ? ", rank " : "");
    write_escaped_text(out, rank->text);
    write_char(out, ')');
}

bool find_earliest_start(char *const *paths, size_t count, uint64_t *unix_ns)
{
    bool opened_all = true;
    *unix_ns = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        struct trace *trace = trace_open(paths[i], TRACE_SILENT);
        if (trace && trace_header(trace)->start_unix_ns < *unix_ns)
            *unix_ns = trace_header(trace)->start_unix_ns;
        opened_all &= trace != NULL;
        trace_close(trace);
    }
    return opened_all;
}
