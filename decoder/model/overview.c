#include "decoder/model/overview.h"

#include <sys/stat.h>

#include "decoder/support/map.h"

enum { MOST_UNTRACED = 512 };

struct seen_thread {
    uint32_t number;
    UT_hash_handle hh;
};

const char *arch_name(enum trace_arch arch)
{
    static const char *const names[] = {[ARCH_OTHER] = "other",
                                        [ARCH_X86_64] = "x86-64",
                                        [ARCH_I386] = "i386",
                                        [ARCH_AARCH64] = "aarch64"};
    return names[arch < COUNT_OF(names) ? arch : ARCH_OTHER];
}

static void add_gap(struct overview *overview, struct gap gap)
{
    for (size_t i = 0; i < overview->gaps.count; i++) {
        struct gap *sum = &overview->gaps.items[i];
        if (sum->cause == gap.cause && !sum->calls == !gap.calls) {
            sum->calls += gap.calls;
            return;
        }
    }
    *VECTOR_PUSH(overview->gaps) = gap;
}

static void add_untraced(struct overview *overview, const struct field *function)
{
    for (size_t i = 0; i < overview->untraced.count; i++)
        if (strcmp(overview->untraced.items[i], function->text) == 0)
            return;
    if (overview->untraced.count < MOST_UNTRACED)
        *VECTOR_PUSH(overview->untraced) = duplicate(function->text, function->size);
}

static void observe_note(struct overview *overview, const struct note *note)
{
    if (note->kind == NOTE_process && !overview->process)
        overview->process = note_copy(note);
    else if (note->kind == NOTE_untraced)
        add_untraced(overview, &note->fields[FIELD_untraced_function]);
    else if (note->kind == NOTE_fault)
        overview->faults++;
}

static void observe(struct overview *overview, const struct event *event)
{
    if (event->kind == EVENT_NOTE)
        observe_note(overview, event->note);
    else if (event->kind == EVENT_GAP)
        add_gap(overview, event->gap);
    else if (event->kind == EVENT_END)
        overview->errors += call_failed(event->call);
    else if (event->kind == EVENT_ENTER && call_is_callback(event->call))
        overview->callbacks++;
    else if (event->kind == EVENT_ENTER && overview->calls++ == 0)
        overview->first_fp = event->call->fp_before;
    if (event->time_ns > overview->duration_ns)
        overview->duration_ns = event->time_ns;
    installation_observe(&overview->installation, overview->trace, event);
    ending_observe(&overview->ending, event);
}

static struct note *empty_note(void)
{
    struct note *note = allocate(1, sizeof *note);
    for (size_t i = 0; i < NOTE_MAX_FIELDS; i++)
        note->fields[i].text = "";
    return note;
}

void overview_read(struct overview *overview, struct trace *trace)
{
    *overview = (struct overview){.trace = trace, .symbols = symbols_open(trace)};
    struct seen_thread *threads = NULL;
    struct event event;
    while (trace_next(trace, &event)) {
        observe(overview, &event);
        if (event.kind == EVENT_ENTER)
            (void)MAP_GET(threads, number, event.thread);
    }
    ending_conclude(&overview->ending, trace);
    overview->threads = HASH_COUNT(threads);
    MAP_FREE(threads);
    if (!overview->process)
        overview->process = empty_note();
    struct stat file;
    if (stat(trace_path(trace), &file) == 0)
        overview->file_size = (uint64_t)file.st_size;
}

void overview_free(struct overview *overview)
{
    for (size_t i = 0; i < overview->untraced.count; i++)
        free(overview->untraced.items[i]);
    free(overview->untraced.items);
    free(overview->gaps.items);
    free(overview->process);
    ending_free(&overview->ending);
    installation_free(&overview->installation);
    symbols_close(overview->symbols);
}
