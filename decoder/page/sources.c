#include "decoder/page/sources.h"

#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/output/event_text.h"
#include "decoder/output/value_json.h"
#include "decoder/output/value_text.h"
#include "decoder/page/packing.h"

enum { MOST_SOURCES = 500, MOST_BYTES = 16 << 20, MOST_BUILDS = 16, LONGEST_LOG = 64 << 10 };

struct page_source {
    struct handle program; /* the first that was made from it */
    uint64_t call, programs, builds;
    bool failed;
    struct writer *text, *log;
};

void page_sources_open(struct page_sources *sources)
{
    *sources = (struct page_sources){0};
    word_map_init(&sources->by_hash);
    word_map_init(&sources->by_program);
}

void page_sources_close(struct page_sources *sources)
{
    for (size_t i = 0; i < sources->list.count; i++) {
        writer_close(sources->list.items[i].text);
        writer_close(sources->list.items[i].log);
    }
    free(sources->list.items);
    word_map_free(&sources->by_hash);
    word_map_free(&sources->by_program);
}

/* Escapes what could hide or reorder text, but keeps lines and tabs. */
static void write_laid_out(struct writer *out, const char *text, size_t size)
{
    const char *start = text;
    for (const char *at = text, *end = text + size; at < end; at++) {
        bool is_crlf = *at == '\r' && at + 1 < end && at[1] == '\n';
        if (*at != '\n' && *at != '\t' && !is_crlf)
            continue;
        write_escaped(out, start, (size_t)(at - start));
        write_bytes(out, at, !is_crlf);
        start = at + 1;
    }
    write_escaped(out, start, (size_t)(text + size - start));
}

static struct writer *join_strings(const struct arg *strings)
{
    struct writer *text = writer_open_memory();
    size_t cursor = 0;
    for (struct list_element string; arg_next_element(strings, &cursor, &string);)
        if (string.state == CONTENT_PRESENT)
            write_bytes(text, string.bytes, strnlen((const char *)string.bytes, string.size));
    return text;
}

static void add_program(struct page_sources *sources, const struct call *call)
{
    struct writer *text = join_strings(&call->args[ARG_clCreateProgramWithSource_strings]);
    uint64_t hash = trace_hash(text->buffer, written_size(text));
    uint64_t number = word_map_get(&sources->by_hash, hash);
    if (!number && sources->list.count < MOST_SOURCES &&
        sources->size + written_size(text) <= MOST_BYTES) {
        *VECTOR_PUSH(sources->list) = (struct page_source){.program = call->result.handle,
                                                           .call = call->index,
                                                           .text = text,
                                                           .log = writer_open_memory()};
        sources->size += written_size(text);
        number = sources->list.count;
        word_map_set(&sources->by_hash, hash, number);
    } else {
        writer_close(text);
    }
    if (!number) {
        sources->omitted++;
        return;
    }
    sources->list.items[number - 1].programs++;
    word_map_set(&sources->by_program, call->result.handle.number, number);
}

static struct page_source *source_of_program(const struct page_sources *sources,
                                             struct handle program)
{
    uint64_t number = word_map_get(&sources->by_program, program.number);
    return number && program.kind == KIND_program ? &sources->list.items[number - 1] : NULL;
}

static void add_build(const struct page_sources *sources, const struct call *call, unsigned options)
{
    struct page_source *source = source_of_program(sources, call->args[0].handle);
    if (!source)
        return;
    source->failed |= call_failed(call) || call->outcome != CALL_RETURNED;
    if (source->builds++ >= MOST_BUILDS)
        return;
    write_call_reference(source->log, call);
    write_text(source->log, ", options ");
    write_argument(source->log, call, options, LONGEST_LOG / MOST_BUILDS);
    write_text(source->log, ": ");
    write_outcome(source->log, call);
    write_char(source->log, '\n');
}

static void add_log(const struct page_sources *sources, const struct field *fields)
{
    const struct page_source *source =
        source_of_program(sources, fields[FIELD_build_log_program].handle);
    const struct field *log = &fields[FIELD_build_log_log];
    if (!source || written_size(source->log) > LONGEST_LOG)
        return;
    write_laid_out(source->log, log->text, strnlen(log->text, LONGEST_LOG));
    write_text(source->log, log->size > LONGEST_LOG ? "...\n" : "\n");
}

void page_sources_observe(struct page_sources *sources, const struct event *event)
{
    const struct call *call = event->call;
    if (event->kind == EVENT_NOTE && event->note->kind == NOTE_build_log)
        add_log(sources, event->note->fields);
    if (event->kind != EVENT_END)
        return;
    if (call->function->id == FN_clCreateProgramWithSource && call->result.handle.number)
        add_program(sources, call);
    else if (call->function->id == FN_clBuildProgram)
        add_build(sources, call, ARG_clBuildProgram_options);
    else if (call->function->id == FN_clCompileProgram)
        add_build(sources, call, ARG_clCompileProgram_options);
}

void json_page_sources(struct json *json, const struct page_sources *sources)
{
    json_begin_array(json, "sources");
    for (size_t i = 0; i < sources->list.count; i++) {
        const struct page_source *source = &sources->list.items[i];
        json_begin_object(json, NULL);
        json_handle(json, "program", source->program);
        json_unsigned(json, "call", source->call);
        json_unsigned(json, "programs", source->programs);
        json_unsigned(json, "builds", source->builds);
        json_bool(json, "failed", source->failed);
        json_string(json, "log", source->log->buffer, written_size(source->log));
        write_laid_out(json_begin_string(json, "text"), source->text->buffer,
                       written_size(source->text));
        json_end_string(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_unsigned(json, "omitted_sources", sources->omitted);
}
