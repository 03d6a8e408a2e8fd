#include "tools/cltrace/run/live.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "decoder/report/print.h"
#include "tools/cltrace/run/traces.h"

enum { PAUSE_US = 50000 };

struct followed {
    uint32_t pid;
    uint64_t start_ns;
    struct trace *trace; /* NULL once it has ended */
    struct printer *printer;
};

struct live {
    const char *output;
    uint64_t run_id;
    struct print_options options;
    struct writer *out;
    VECTOR(struct followed) followed;
    pthread_t thread;
    bool has_thread;
    atomic_bool program_ended;
};

static void stop_following(struct followed *followed)
{
    if (followed->trace) {
        printer_close(followed->printer);
        trace_close(followed->trace);
        followed->trace = NULL;
    }
}

static void catch_up(struct followed *followed)
{
    if (followed->trace && !printer_catch_up(followed->printer))
        stop_following(followed);
}

static void follow_if_new(struct live *live, const struct run_trace *found)
{
    const struct trace_header *header = &found->header;
    for (size_t i = 0; i < live->followed.count; i++)
        if (live->followed.items[i].pid == header->pid &&
            live->followed.items[i].start_ns == header->start_monotonic_ns)
            return;
    if (live->followed.count)
        complain("now also showing process %" PRIu32 ", from %s", header->pid, found->path);
    struct trace *trace = trace_open(found->path, TRACE_FOLLOW);
    struct followed *followed = VECTOR_PUSH(live->followed);
    *followed = (struct followed){header->pid, header->start_monotonic_ns, trace,
                                  trace ? printer_open(trace, &live->options, live->out) : NULL};
    catch_up(followed);
}

static int order_by_start(const void *first, const void *second)
{
    uint64_t a = ((const struct run_trace *)first)->header.start_monotonic_ns;
    uint64_t b = ((const struct run_trace *)second)->header.start_monotonic_ns;
    return (a > b) - (a < b);
}

static void print_news(struct live *live)
{
    struct run_traces traces = find_run_traces(live->output, live->run_id);
    for (size_t i = 0; i < live->followed.count; i++)
        catch_up(&live->followed.items[i]);
    if (traces.own.count)
        qsort(traces.own.items, traces.own.count, sizeof *traces.own.items, order_by_start);
    for (size_t i = 0; i < traces.own.count; i++)
        follow_if_new(live, &traces.own.items[i]);
    free_run_traces(&traces);
}

static void *keep_printing(void *state)
{
    struct live *live = state;
    for (; !live->program_ended; usleep(PAUSE_US))
        print_news(live);
    return NULL;
}

struct live *live_open(const char *output, uint64_t run_id)
{
    struct live *live = allocate(1, sizeof *live);
    live->output = output;
    live->run_id = run_id;
    live->out = writer_open(stderr);
    return live;
}

void live_start(struct live *live)
{
    int error = pthread_create(&live->thread, NULL, keep_printing, live);
    live->has_thread = !error;
    if (error)
        complain("cannot start a thread: %s; the calls follow at the end", strerror(error));
}

void live_close(struct live *live)
{
    live->program_ended = true;
    if (live->has_thread)
        pthread_join(live->thread, NULL);
    print_news(live);
    for (size_t i = 0; i < live->followed.count; i++)
        stop_following(&live->followed.items[i]);
    writer_close(live->out);
    free(live->followed.items);
    free(live);
}
