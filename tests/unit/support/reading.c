#include "tests/unit/support/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "decoder/read/file.h"
#include "decoder/support/memory.h"
#include "tests/unit/support/unit.h"

static char warnings[4096];

static void outline_event(FILE *out, const struct event *event)
{
    static const char *const outcomes[] = {":open", "", ":abandoned", ":unfinished", ":lost"};
    static const char *const causes[] = {[GAP_MAX_SIZE] = "max-size",
                                         [GAP_PAUSED] = "paused",
                                         [GAP_NOT_WRITTEN] = "not-written",
                                         [GAP_TRUNCATED] = "truncated",
                                         [GAP_DAMAGED] = "damaged"};
    if (event->kind == EVENT_ENTER)
        fprintf(out, " +%s", event->call->function->name);
    else if (event->kind == EVENT_END)
        fprintf(out, " -%s%s", event->call->function->name, outcomes[event->call->outcome]);
    else if (event->kind == EVENT_NOTE)
        fprintf(out, " note:%s", event->note->layout->name);
    else if (event->kind == EVENT_GAP)
        fprintf(out, " gap:%s:%" PRIu64, causes[event->gap.cause], event->gap.calls);
    else
        fputs(" idle", out);
    if (event->thread > 1)
        fprintf(out, "@%" PRIu32, event->thread);
}

const char *outline(struct trace *trace)
{
    static char text[1 << 16];
    text[1] = '\0';
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    struct event event = {0};
    while (event.kind != EVENT_IDLE && trace_next(trace, &event))
        outline_event(out, &event);
    fclose(out);
    return text + 1;
}

const char *outline_of_file(void)
{
    /* The stream and not the descriptor, so that a sanitizer's report still gets out. */
    FILE *real_stderr = stderr;
    warnings[0] = '\0';
    stderr = fmemopen(warnings, sizeof warnings - 1, "w");
    struct trace *trace = trace_open(TRACE_FILE, 0);
    const char *text = trace ? outline(trace) : "refused";
    bool is_incomplete = trace && trace_is_incomplete(trace);
    trace_close(trace);
    fclose(stderr);
    stderr = real_stderr;
    assert_true(!is_incomplete || *warnings);
    return text;
}

const char *last_warnings(void)
{
    return warnings;
}

struct trace *open_test_trace(void)
{
    struct trace *trace = trace_open(TRACE_FILE, TRACE_SILENT);
    assert_non_null(trace);
    return trace;
}

struct call *next_ended_call(struct trace *trace)
{
    struct event event;
    do
        assert_true(trace_next(trace, &event));
    while (event.kind != EVENT_END);
    return event.call;
}

uint8_t *load_test_file(size_t *size)
{
    const char *reason;
    int file = file_open_regular(TRACE_FILE, &reason);
    *size = (size_t)file_size(file);
    uint8_t *bytes = allocate(*size, 1);
    assert_int_equal(file_read_at(file, 0, bytes, *size), *size);
    close(file);
    return bytes;
}

void save_test_file(const void *bytes, size_t size)
{
    /* Truncating in place would make ext4 flush each version to disk. */
    remove(TRACE_FILE);
    FILE *file = fopen(TRACE_FILE, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}
