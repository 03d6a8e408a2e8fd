/* The libFuzzer target: the reader, every report, and compaction. An input that starts like a
 * trace is taken as one; any other is in the form of plain.h. tools/fuzz runs it. */
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "decoder/diagnose/diagnose.h"
#include "decoder/diagnose/finding_output.h"
#include "decoder/diff/report.h"
#include "decoder/page/page.h"
#include "decoder/report/info.h"
#include "decoder/report/print.h"
#include "decoder/report/summary.h"
#include "decoder/timeline/trace_events.h"
#include "decoder/write/compact.h"
#include "tests/fuzz/plain.h"

#define INPUT "input.cltrace"
#define TWIN "twin.cltrace"

enum { DIFF_LIMIT = 20, PAGE_LIMIT = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void save(const char *path, const uint8_t *bytes, size_t size)
{
    remove(path);
    FILE *file = fopen(path, "wb");
    require(file != NULL);
    if (size > 0 && bytes[0] == (uint8_t)TRACE_MAGIC[0])
        fwrite(bytes, 1, size, file);
    else
        write_trace_from_plain(file, bytes, size);
    fclose(file);
}

/* No control character from a trace may reach a terminal, and JSON must parse. */
static void check_output(struct writer *out, bool is_json)
{
    char *text = writer_close_to_text(out);
    for (const char *at = text; *at; at++)
        require((unsigned char)*at >= ' ' || *at == '\n');
    if (is_json && *text) {
        yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
        yajl_config(parser, yajl_allow_multiple_values, 1);
        require(yajl_parse(parser, (const unsigned char *)text, strlen(text)) == yajl_status_ok &&
                yajl_complete_parse(parser) == yajl_status_ok);
        yajl_free(parser);
    }
    free(text);
}

static void print(struct trace *trace, struct writer *out, bool as_json, bool in_full)
{
    struct print_options options = {.json = as_json,
                                    .whole = in_full,
                                    .sites = in_full,
                                    .times = in_full,
                                    .all_notes = in_full};
    struct printer *printer = printer_open(trace, &options, out);
    printer_catch_up(printer);
    printer_close(printer);
}

static void summarise(struct trace *trace, struct writer *out, bool as_json)
{
    struct totals totals = {.by_site = true, .by_rank = true};
    totals_add_trace(&totals, trace);
    (as_json ? write_summary_json : write_summary)(out, &totals);
    totals_free(&totals);
}

static void describe(struct trace *trace, struct writer *out, bool as_json)
{
    struct overview overview = {0};
    overview_read(&overview, trace);
    (as_json ? write_info_json : write_info)(out, &overview);
    overview_free(&overview);
}

static void diagnose(struct trace *trace, struct writer *out, bool as_json)
{
    struct findings findings = {0};
    free(diagnose_trace(trace, &findings));
    if (as_json)
        write_findings_json(out, &findings);
    else
        write_findings(out, &findings, true);
    findings_free(&findings);
}

static void compare(struct writer *out, bool as_json)
{
    struct diff *diff = diff_traces(INPUT, TWIN, DIFF_LIMIT);
    if (!diff)
        return;
    (as_json ? write_diff_json : write_diff)(out, diff);
    diff_free(diff);
}

static void draw(struct writer *out, bool as_json)
{
    char *paths[] = {INPUT};
    if (as_json)
        write_trace_events(out, paths, 1);
    else
        write_page(out, &(struct page_request){paths, 1, TWIN, PAGE_LIMIT});
}

static uint64_t count_calls(void)
{
    struct trace *trace = trace_open(INPUT, TRACE_SILENT);
    require(trace != NULL);
    uint64_t entered = 0;
    uint64_t ended = 0;
    for (struct event event; trace_next(trace, &event);) {
        entered += event.kind == EVENT_ENTER;
        ended += event.kind == EVENT_END;
    }
    trace_close(trace);
    require(entered == ended);
    return entered;
}

static void compact(void)
{
    uint64_t calls = count_calls();
    compact_trace(INPUT, &(struct run_end){.signal = "SIGKILL"});
    require(count_calls() == calls);
}

/* The same input with a few bytes changed or its end lost: alike enough to be aligned. */
static void save_twin(const uint8_t *bytes, size_t size)
{
    uint8_t *twin = duplicate(bytes, size);
    for (size_t i = 1; i <= 3; i++)
        twin[size * i / 4] ^= 2;
    save(TWIN, twin, size % 3 ? size : size - size / 8);
    free(twin);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum job {
        PRINT,
        PRINT_IN_FULL,
        SUMMARISE,
        DESCRIBE,
        COMPARE,
        COMPACT,
        DIAGNOSE,
        DRAW,
        JOB_COUNT
    };
    /* The last byte chooses, so that each run stays short. */
    unsigned choice = size > 0 ? bytes[--size] : 0;
    bool as_json = choice % 2;
    enum job job = choice / 2 % JOB_COUNT;
    save(INPUT, bytes, size);
    struct trace *trace = trace_open(INPUT, 0);
    if (!trace)
        return 0;
    struct writer *out = writer_open_memory();
    if (job == PRINT || job == PRINT_IN_FULL) {
        print(trace, out, as_json, job == PRINT_IN_FULL);
    } else if (job == SUMMARISE) {
        summarise(trace, out, as_json);
    } else if (job == DESCRIBE) {
        describe(trace, out, as_json);
    } else if (job == DIAGNOSE) {
        diagnose(trace, out, as_json);
    } else if (job == DRAW) {
        save_twin(bytes, size);
        draw(out, as_json);
    } else if (job == COMPARE) {
        save_twin(bytes, size);
        compare(out, as_json);
    } else {
        compact();
    }
    check_output(out, as_json);
    trace_close(trace);
    return 0;
}
