#include "decoder/page/page.h"

#include "decoder/diagnose/diagnose.h"
#include "decoder/diagnose/finding_output.h"
#include "decoder/diff/report.h"
#include "decoder/output/ending_text.h"
#include "decoder/page/listing.h"
#include "decoder/report/info.h"
#include "decoder/report/summary.h"
#include "decoder/timeline/scene.h"

enum { SHOWN_DIFFERENCES = 20, FEWEST_CALLS = 2 };

/* Built from web/ by cmake/EmbedPage.cmake. */
extern const unsigned char page_template[];
#define DATA_PLACE "@DATA@"

struct page {
    const struct page_request *request;
    struct json *json;
    uint64_t zero_ns;
    uint64_t calls; /* in all traces */
};

/* The page shows the commands' own text, and takes its styles from their colours. */
static struct writer *open_styled(void)
{
    struct writer *out = writer_open_memory();
    out->colour = true;
    return out;
}

static void add_text_of(struct json *json, const char *key, struct writer *out)
{
    char *text = writer_close_to_text(out);
    json_text(json, key, text);
    free(text);
}

static bool add_findings(const struct page *page)
{
    struct findings findings = {0};
    size_t read = 0;
    for (struct trace *trace;
         read < page->request->path_count && (trace = trace_open(page->request->paths[read], 0));
         read++) {
        free(diagnose_trace(trace, &findings));
        trace_close(trace);
    }
    json_findings(page->json, &findings);
    findings_free(&findings);
    return read == page->request->path_count;
}

static bool add_summary(struct page *page)
{
    struct totals totals = {.by_site = true, .by_rank = page->request->path_count > 1};
    for (struct trace *trace;
         totals.traces < page->request->path_count &&
         (trace = trace_open(page->request->paths[totals.traces], TRACE_SILENT));) {
        totals_add_trace(&totals, trace);
        trace_close(trace);
    }
    bool read_all = totals.traces == page->request->path_count;
    page->calls += totals_finish(&totals).calls;
    json_summary(page->json, "summary", &totals);
    totals_free(&totals);
    return read_all;
}

/* Each side's call at the first divergence. A side that lacks the call has about as many before. */
static void add_divergence(struct json *json, const struct diff *diff)
{
    const struct difference *first = diff->differences.items;
    if (!diff->differences.count || first->aspect == ASPECT_DEVICE_ANSWER)
        return;
    json_begin_array(json, "divergence");
    for (unsigned side = 0; side < 2; side++) {
        const struct call *call = first->calls[is_unpaired(first) ? 0 : side];
        json_begin_object(json, NULL);
        json_unsigned(json, "index", call->index);
        json_bool(json, "is_callback", call_is_callback(call));
        json_bool(json, "has_call", !is_unpaired(first) || first->side == side);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_comparison(struct json *json, const struct diff *diff)
{
    json_begin_object(json, "against");
    struct writer *text = open_styled();
    write_diff(text, diff);
    add_text_of(json, "text", text);
    json_bool(json, "complete",
              diff->sides[0].gap_start == NONE && diff->sides[1].gap_start == NONE);
    add_divergence(json, diff);
    json_end_object(json);
}

static void add_overview(struct json *json, const struct overview *overview)
{
    const struct ending *ending = &overview->ending;
    json_text(json, "path", trace_path(overview->trace));
    write_process_name(json_begin_string(json, "name"), overview->trace, overview->process);
    json_end_string(json);
    write_ending(json_begin_string(json, "ending"), ending);
    json_end_string(json);
    json_bool(json, "ended_badly",
              ending->how > ENDED_BY_EXIT || (ending->how == ENDED_BY_EXIT && ending->status));
    json_unsigned(json, "duration_ns", overview->duration_ns);
    struct writer *info = open_styled();
    write_info(info, overview);
    add_text_of(json, "info", info);
}

static struct listing_plan plan_listing(const struct page *page, const struct overview *overview)
{
    uint64_t share = page->request->limit;
    if (page->calls > overview->calls)
        share = (share * overview->calls + page->calls - 1) / page->calls;
    return (struct listing_plan){.total = overview->calls + overview->callbacks,
                                 .limit = share > FEWEST_CALLS ? share : FEWEST_CALLS,
                                 .duration_ns = overview->duration_ns,
                                 .threads = overview->threads};
}

/* The index of a call that the listing must keep the surroundings of, or 0. */
static uint64_t focus_of(const struct diff *diff, unsigned side)
{
    if (!diff || !diff->differences.count)
        return 0;
    const struct difference *first = diff->differences.items;
    return first->calls[is_unpaired(first) ? 0 : side]->index;
}

static bool add_run(const struct page *page, const char *path, bool is_other, uint64_t focus)
{
    struct trace *trace = trace_open(path, TRACE_SILENT);
    if (!trace)
        return false;
    struct overview overview;
    overview_read(&overview, trace);
    json_begin_object(page->json, NULL);
    add_overview(page->json, &overview);
    json_unsigned(page->json, "offset_ns",
                  is_other ? 0 : trace_header(trace)->start_unix_ns - page->zero_ns);
    struct listing_plan plan = plan_listing(page, &overview);
    plan.focus = focus;
    overview_free(&overview);
    trace_close(trace);

    trace = trace_open(path, TRACE_SILENT);
    if (!trace)
        return false;
    json_listing(page->json, trace, plan);
    json_end_object(page->json);
    trace_close(trace);
    return true;
}

static bool add_runs(struct page *page)
{
    const struct page_request *request = page->request;
    struct diff *diff = NULL;
    if (request->against) {
        diff = diff_traces(request->paths[0], request->against, SHOWN_DIFFERENCES);
        if (!diff)
            return false;
        add_comparison(page->json, diff);
        page->calls += diff->sides[1].call_count;
    }
    bool is_whole = true;
    json_begin_array(page->json, "runs");
    for (size_t i = 0; i < request->path_count && is_whole; i++)
        is_whole = add_run(page, request->paths[i], false, focus_of(diff, 0));
    if (diff) {
        is_whole = is_whole && add_run(page, request->against, true, focus_of(diff, 1));
        diff_free(diff);
    }
    json_end_array(page->json);
    return is_whole;
}

/* Without a '<', nothing in the data can end the element that holds it. */
static void write_inside_page(struct writer *out, const char *data)
{
    const char *page = (const char *)page_template;
    const char *place = strstr(page, DATA_PLACE);
    write_bytes(out, page, (size_t)(place - page));
    for (const char *bracket; (bracket = strchr(data, '<')); data = bracket + 1) {
        write_bytes(out, data, (size_t)(bracket - data));
        write_text(out, "\\u003c");
    }
    write_text(out, data);
    write_text(out, place + strlen(DATA_PLACE));
}

bool write_page(struct writer *out, const struct page_request *request)
{
    struct page page = {.request = request};
    if (!find_earliest_start(request->paths, request->path_count, &page.zero_ns))
        return false;
    struct writer *data = writer_open_memory();
    page.json = json_open(data);
    json_begin_object(page.json, NULL);
    json_text(page.json, "version", CLTRACE_VERSION);
    json_unsigned(page.json, "limit", request->limit);
    bool is_whole = add_findings(&page) && add_summary(&page) && add_runs(&page);
    json_end_object(page.json);
    json_close(page.json);
    char *text = writer_close_to_text(data);
    if (is_whole)
        write_inside_page(out, text);
    free(text);
    return is_whole;
}
