#include "decoder/diagnose/finding.h"

#include <stdarg.h>
#include <stdlib.h>

#include "decoder/output/writer.h"

enum { LONGEST_LINE = 1000 };

const char *finding_id(enum finding_kind kind)
{
    static const char *const ids[] = {
#define FINDING(name, id) id,
#include "decoder/diagnose/findings.def"
#undef FINDING
    };
    return ids[kind];
}

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

__attribute__((format(printf, 1, 0))) static char *escaped_line(const char *format,
                                                                va_list arguments)
{
    char line[LONGEST_LINE + 1];
    int length = vsnprintf(line, sizeof line, format, arguments);
    struct writer *out = writer_open_memory();
    write_escaped_text(out, line);
    if (length > LONGEST_LINE)
        write_text(out, "...");
    return writer_close_to_text(out);
}

struct finding *findings_add(struct findings *findings, enum finding_kind kind,
                             enum severity severity, const char *format, ...)
{
    struct finding *finding = allocate(1, sizeof *finding);
    *finding = (struct finding){
        .kind = kind, .severity = severity, .count = 1, .arrival = findings->list.count};
    va_list arguments;
    va_start(arguments, format);
    finding->message = escaped_line(format, arguments);
    va_end(arguments);
    *VECTOR_PUSH(findings->list) = finding;
    return finding;
}

void finding_extend(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *start = finding->message, *end = escaped_line(format, arguments);
    va_end(arguments);
    finding->message = format_text("%s%s", start, end);
    free(start);
    free(end);
}

void finding_evidence(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *VECTOR_PUSH(finding->evidence) = escaped_line(format, arguments);
    va_end(arguments);
}

void finding_fix(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *VECTOR_PUSH(finding->fix) = escaped_line(format, arguments);
    va_end(arguments);
}

void finding_quote(struct finding *finding, const char *text, size_t most_lines)
{
    size_t lines = 0;
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        size_t length = strcspn(text, "\r\n");
        if (lines++ < most_lines)
            finding_evidence(finding, "  %.*s",
                             (int)(length < LONGEST_LINE ? length : LONGEST_LINE), text);
        text += length;
    }
    if (lines > most_lines)
        finding_evidence(finding, "  ... and %zu more", lines - most_lines);
}

void finding_add_call(struct finding *finding, uint64_t index)
{
    for (size_t i = 0; i < finding->calls.count; i++)
        if (finding->calls.items[i] == index)
            return;
    if (index && finding->calls.count < FINDING_MOST_CALLS)
        *VECTOR_PUSH(finding->calls) = index;
}

static int compare_findings(const void *first, const void *second)
{
    const struct finding *a = *(struct finding *const *)first;
    const struct finding *b = *(struct finding *const *)second;
    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    if (a->led_to_crash != b->led_to_crash)
        return a->led_to_crash ? -1 : 1;
    if (a->ended_run != b->ended_run)
        return a->ended_run ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->arrival < b->arrival ? -1 : 1;
}

void findings_sort(struct findings *findings)
{
    if (findings->list.count)
        qsort(findings->list.items, findings->list.count, sizeof *findings->list.items,
              compare_findings);
}

bool findings_have_error(const struct findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++)
        if (findings->list.items[i]->severity == SEVERITY_ERROR)
            return true;
    return false;
}

void text_lines_free(text_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free(lines->items[i]);
    free(lines->items);
}

static void free_finding(struct finding *finding)
{
    free(finding->calls.items);
    free(finding->trace);
    free(finding->message);
    text_lines_free(&finding->evidence);
    text_lines_free(&finding->fix);
    free(finding);
}

static struct finding *find_same(const struct findings *findings, size_t among,
                                 const struct finding *wanted)
{
    for (size_t i = 0; i < among; i++) {
        struct finding *finding = findings->list.items[i];
        if (finding->kind == wanted->kind && finding->severity == wanted->severity &&
            strcmp(finding->message, wanted->message) == 0)
            return finding;
    }
    return NULL;
}

void findings_take(struct findings *findings, struct findings *taken, const char *trace)
{
    size_t earlier = findings->list.count;
    for (size_t i = 0; i < taken->list.count; i++) {
        struct finding *finding = taken->list.items[i];
        struct finding *same = find_same(findings, earlier, finding);
        if (same) {
            same->count += finding->count;
            same->other_traces++;
            free_finding(finding);
        } else {
            finding->trace = duplicate(trace, strlen(trace));
            finding->arrival = findings->list.count;
            *VECTOR_PUSH(findings->list) = finding;
        }
    }
    free(taken->list.items);
    *taken = (struct findings){0};
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++)
        free_finding(findings->list.items[i]);
    free(findings->list.items);
    *findings = (struct findings){0};
}
