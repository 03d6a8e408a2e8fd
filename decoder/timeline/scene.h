/* What a timeline shows of one trace, told piece by piece as the trace is read: tracks, and what
 * lies on them. Things on one track either nest or do not overlap. Times are the trace's own. */
#ifndef DECODER_TIMELINE_SCENE_H
#define DECODER_TIMELINE_SCENE_H

#include "decoder/model/activity.h"
#include "decoder/output/writer.h"
#include "decoder/timeline/marks.h"

enum track_kind { TRACK_REGIONS, TRACK_THREAD, TRACK_QUEUE };

struct track {
    uint32_t id; /* from 1, in order of appearance */
    enum track_kind kind;
    uint32_t rank;    /* tracks are shown by rising rank, then id */
    const char *name; /* escaped */
};

/* Tracks are given by their ids; 0 stands for the whole process. */
struct scene_listener {
    void *state;
    void (*event)(void *state, const struct event *event); /* before what follows from it */
    void (*track)(void *state, const struct track *track); /* before anything on it */
    /* One that never returned ends where its thread went on, or with the trace. `kernel` is the
     * name of the one that it is about, not escaped, or NULL. */
    void (*call)(void *state, uint32_t track, const struct call *call, uint64_t end_ns,
                 const char *kernel);
    /* Only those that were timed. */
    void (*command)(void *state, uint32_t track, uint32_t thread_track,
                    const struct device_command *command);
    void (*region)(void *state, uint32_t track, const struct named_region *region);
    void (*mark)(void *state, uint32_t track, const struct mark *mark);
    void (*memory)(void *state, uint64_t time_ns, uint64_t live_bytes);
};

/* Reads the trace to its end. */
void scene_read(struct trace *trace, struct symbols *symbols, struct scene_listener listener);

/* "app (pid 812, rank 3)", from a process note */
void write_process_name(struct writer *out, const struct trace *trace, const struct note *process);

/* The wall-clock time at which the first of these traces began, which is their common clock's zero.
 * False, having said why, if one cannot be read. */
bool find_earliest_start(char *const *paths, size_t count, uint64_t *unix_ns);

#endif
