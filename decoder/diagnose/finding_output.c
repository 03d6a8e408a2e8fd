#include "decoder/diagnose/finding_output.h"

#include "decoder/output/units.h"

enum { LABEL_WIDTH = 12 };

static void write_label(struct writer *out, const char *label)
{
    write_spaces(out, 2);
    write_styled(out, STYLE_FAINT, label);
    write_spaces(out, LABEL_WIDTH - 2 - strlen(label));
}

static void write_lines(struct writer *out, const char *label, const text_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        write_label(out, i == 0 ? label : "");
        write_text(out, lines->items[i]);
        write_char(out, '\n');
    }
}

void write_finding(struct writer *out, const struct finding *finding, bool name_trace)
{
    static const enum style styles[] = {STYLE_BAD, STYLE_WARNING, STYLE_NAME};
    write_styled(out, styles[finding->severity], severity_name(finding->severity));
    write_format(out, " [%s]: ", finding_id(finding->kind));
    write_styled(out, STYLE_STRONG, finding->message);
    write_char(out, '\n');
    if (name_trace && finding->trace) {
        write_label(out, "trace:");
        write_escaped_text(out, finding->trace);
        if (finding->other_traces) {
            write_text(out, " and ");
            write_count(out, finding->other_traces, "other");
        }
        write_char(out, '\n');
    }
    write_lines(out, "evidence:", &finding->evidence);
    write_lines(out, "fix:", &finding->fix);
}

void write_findings(struct writer *out, const struct findings *findings, bool name_traces)
{
    uint64_t counts[SEVERITY_NOTE + 1] = {0};
    for (size_t i = 0; i < findings->list.count; i++) {
        counts[findings->list.items[i]->severity]++;
        write_finding(out, findings->list.items[i], name_traces);
        write_char(out, '\n');
    }
    const char *separator = "";
    for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        if (counts[severity]) {
            write_text(out, separator);
            write_count(out, counts[severity], severity_name(severity));
            separator = ", ";
        }
    }
    write_text(out, findings->list.count ? ".\n" : "No findings.\n");
}

static void json_finding(struct json *json, const struct finding *finding)
{
    json_begin_object(json, NULL);
    json_text(json, "id", finding_id(finding->kind));
    json_text(json, "severity", severity_name(finding->severity));
    json_begin_array(json, "calls");
    for (size_t i = 0; i < finding->calls.count; i++)
        json_unsigned(json, NULL, finding->calls.items[i]);
    json_end_array(json);
    json_unsigned(json, "count", finding->count);
    json_text(json, "message", finding->message);
    json_begin_array(json, "evidence");
    for (size_t i = 0; i < finding->evidence.count; i++)
        json_text(json, NULL, finding->evidence.items[i]);
    json_end_array(json);
    struct writer *fix = json_begin_string(json, "fix");
    for (size_t i = 0; i < finding->fix.count; i++)
        write_format(fix, "%s%s", i ? "\n" : "", finding->fix.items[i]);
    json_end_string(json);
    if (finding->trace)
        json_text(json, "trace", finding->trace);
    json_end_object(json);
}

void json_findings(struct json *json, const struct findings *findings)
{
    json_begin_array(json, "findings");
    for (size_t i = 0; i < findings->list.count; i++)
        json_finding(json, findings->list.items[i]);
    json_end_array(json);
}

void write_findings_json(struct writer *out, const struct findings *findings)
{
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_findings(json, findings);
    json_end_object(json);
    json_close(json);
}
