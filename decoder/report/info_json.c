#include "decoder/output/event_json.h"
#include "decoder/output/units.h"
#include "decoder/output/value_json.h"
#include "decoder/report/info.h"

static void json_field_text(struct json *json, const char *key, const struct field *field)
{
    json_text(json, key, field->size ? field->text : NULL);
}

static void json_process(struct json *json, const struct overview *overview)
{
    const struct trace_header *header = trace_header(overview->trace);
    const struct field *fields = overview->process->fields;
    json_field_text(json, "program", &fields[FIELD_process_program]);
    json_texts(json, "arguments", &fields[FIELD_process_arguments]);
    json_field_text(json, "directory", &fields[FIELD_process_directory]);
    json_unsigned(json, "pid", header->pid);
    json_field_text(json, "rank", &fields[FIELD_process_rank]);
    json_field_text(json, "host", &fields[FIELD_process_host]);
    json_field_text(json, "system", &fields[FIELD_process_system]);
    json_text(json, "architecture", arch_name(header->arch));
    write_date(json_begin_string(json, "started"), header->start_unix_ns);
    json_end_string(json);
    json_texts(json, "environment", &fields[FIELD_process_environment]);
    json_field_text(json, "tracer_version", &fields[FIELD_process_tracer_version]);
}

static void json_libraries(struct json *json, const struct installation *installation)
{
    json_begin_array(json, "loaders");
    for (size_t i = 0; i < installation->loaders.count; i++)
        json_text(json, NULL, installation->loaders.items[i]->path);
    json_end_array(json);
    json_begin_array(json, "icd_files");
    for (size_t i = 0; i < installation->icd_files.count; i++) {
        const struct icd_file *file = &installation->icd_files.items[i];
        json_begin_object(json, NULL);
        json_text(json, "path", file->path);
        json_text(json, "contents", file->contents);
        json_text(json, "error", file->error);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "drivers");
    for (size_t i = 0; i < installation->drivers.count; i++) {
        const struct driver *driver = &installation->drivers.items[i];
        json_begin_object(json, NULL);
        json_text(json, "name", driver->name);
        json_text(json, "path", driver->module ? driver->module->path : NULL);
        json_text(json, "error", driver->error);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_answers(struct json *json, const char *key, const described_list *list)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < list->count; i++) {
        const struct described *object = &list->items[i];
        json_begin_object(json, NULL);
        json_handle(json, "handle", object->handle);
        if (object->platform.number)
            json_handle(json, "platform", object->platform);
        for (enum answer answer = 0; answer < ANSWER_COUNT; answer++)
            if (object->answers[answer])
                json_text(json, answer_name(answer), object->answers[answer]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_amounts(struct json *json, const struct overview *overview)
{
    json_unsigned(json, "calls", overview->calls);
    json_unsigned(json, "errors", overview->errors);
    json_unsigned(json, "callbacks", overview->callbacks);
    json_unsigned(json, "faults", overview->faults);
    json_unsigned(json, "threads", overview->threads);
    json_unsigned(json, "duration_ns", overview->duration_ns);
    json_unsigned(json, "size", overview->file_size);
    json_bool(json, "complete", !trace_is_incomplete(overview->trace));
    json_begin_array(json, "gaps");
    for (size_t i = 0; i < overview->gaps.count; i++)
        json_gap(json, NULL, overview->gaps.items[i]);
    json_end_array(json);
    json_begin_array(json, "untraced");
    for (size_t i = 0; i < overview->untraced.count; i++)
        json_text(json, NULL, overview->untraced.items[i]);
    json_end_array(json);
}

static void json_ending(struct json *json, const struct overview *overview)
{
    static const char *const ways[] = {[ENDED_UNKNOWN] = "unknown",
                                       [ENDED_NOT_YET] = "running",
                                       [ENDED_BY_EXIT] = "exit",
                                       [ENDED_BY_SIGNAL] = "signal",
                                       [ENDED_BY_TIMEOUT] = "timeout"};
    const struct ending *ending = &overview->ending;
    enum trace_arch arch = trace_header(overview->trace)->arch;
    json_begin_object(json, "ending");
    json_text(json, "how", ways[ending->how]);
    if (ending->how == ENDED_BY_EXIT && !ending->status_unknown)
        json_signed(json, "status", ending->status);
    if (ending->signal)
        json_text(json, "signal", ending->signal);
    if (ending->fault.note)
        json_note(json, "fault", &ending->fault, overview->symbols, arch);
    json_begin_array(json, "unfinished");
    for (size_t i = 0; i < ending->unfinished.count; i++)
        json_call(json, NULL, ending->unfinished.items[i], overview->symbols, arch);
    json_end_array(json);
    if (ending->run_end && ending->run_end->fields[FIELD_run_end_stderr_tail].size) {
        const struct field *tail = &ending->run_end->fields[FIELD_run_end_stderr_tail];
        json_string(json, "stderr", tail->text, tail->size);
    }
    json_end_object(json);
}

void write_info_json(struct writer *out, const struct overview *overview)
{
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_process(json, overview);
    json_libraries(json, &overview->installation);
    json_answers(json, "platforms", &overview->installation.platforms);
    json_answers(json, "devices", &overview->installation.devices);
    json_amounts(json, overview);
    json_ending(json, overview);
    json_end_object(json);
    json_close(json);
}
