#include <inttypes.h>

#include "decoder/output/ending_text.h"
#include "decoder/output/event_text.h"
#include "decoder/output/fp.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"
#include "decoder/report/info.h"

enum { LABEL_WIDTH = 13, SHOWN_CALLS = 8 };

static void write_label(struct writer *out, const char *label)
{
    write_styled(out, STYLE_STRONG, label);
    write_spaces(out, LABEL_WIDTH - strlen(label));
}

/* Only the first line of a list has the label. */
static void write_list_label(struct writer *out, const char *label, size_t position)
{
    write_label(out, position ? "" : label);
}

static void write_line(struct writer *out, const char *label, const char *text)
{
    if (!*text)
        return;
    write_label(out, label);
    write_escaped_text(out, text);
    write_char(out, '\n');
}

static void write_command_line(struct writer *out, const struct field *arguments)
{
    write_label(out, "command");
    size_t cursor = 0;
    for (const char *word; (word = field_next_text(arguments, &cursor));) {
        if (!*word || strpbrk(word, " \t\n\"'\\"))
            write_quoted(out, word, strlen(word));
        else
            write_escaped_text(out, word);
        if (cursor < arguments->size)
            write_char(out, ' ');
    }
    write_char(out, '\n');
}

static void write_process(struct writer *out, const struct overview *overview)
{
    const struct trace_header *header = trace_header(overview->trace);
    const struct field *fields = overview->process->fields;
    write_line(out, "program", fields[FIELD_process_program].text);
    if (fields[FIELD_process_arguments].size)
        write_command_line(out, &fields[FIELD_process_arguments]);
    write_line(out, "directory", fields[FIELD_process_directory].text);
    write_label(out, "process");
    write_format(out, "%" PRIu32 ", %s, started ", header->pid, arch_name(header->arch));
    write_date(out, header->start_unix_ns);
    write_char(out, '\n');
    write_line(out, "MPI rank", fields[FIELD_process_rank].text);
    write_line(out, "host", fields[FIELD_process_host].text);
    write_line(out, "system", fields[FIELD_process_system].text);
    size_t cursor = 0;
    const char *variable;
    for (size_t i = 0; (variable = field_next_text(&fields[FIELD_process_environment], &cursor));
         i++)
        write_line(out, i ? "" : "environment", variable);
}

static void write_icd_files(struct writer *out, const struct installation *installation)
{
    for (size_t i = 0; i < installation->icd_files.count; i++) {
        const struct icd_file *file = &installation->icd_files.items[i];
        write_list_label(out, ".icd files", i);
        write_escaped_text(out, file->path);
        if (file->error) {
            write_styled(out, STYLE_BAD, " could not be read: ");
            write_escaped_text(out, file->error);
        } else {
            write_text(out, ": ");
            write_quoted(out, file->contents, strlen(file->contents));
        }
        write_char(out, '\n');
    }
}

static void write_libraries(struct writer *out, const struct installation *installation)
{
    for (size_t i = 0; i < installation->loaders.count; i++)
        write_line(out, i ? "" : "loader", installation->loaders.items[i]->path);
    write_icd_files(out, installation);
    for (size_t i = 0; i < installation->drivers.count; i++) {
        const struct driver *driver = &installation->drivers.items[i];
        write_list_label(out, "drivers", i);
        write_escaped_text(out, driver->module ? driver->module->path : driver->name);
        if (driver->error) {
            write_styled(out, STYLE_BAD, " could not be loaded: ");
            write_escaped_text(out, driver->error);
        }
        write_char(out, '\n');
    }
}

static void write_answers(struct writer *out, const char *label, const described_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct described *object = &list->items[i];
        write_list_label(out, label, i);
        write_handle(out, object->handle);
        if (object->platform.number) {
            write_text(out, " of ");
            write_handle(out, object->platform);
        }
        const char *separator = ": ";
        for (enum answer answer = 0; answer < ANSWER_COUNT; answer++) {
            if (object->answers[answer]) {
                write_format(out, "%s%s ", separator, answer_name(answer));
                write_quoted(out, object->answers[answer], strlen(object->answers[answer]));
                separator = ", ";
            }
        }
        write_char(out, '\n');
    }
}

static void write_amounts(struct writer *out, const struct overview *overview)
{
    write_label(out, "calls");
    write_format(out, "%" PRIu64 " on ", overview->calls);
    write_count(out, overview->threads, "thread");
    write_text(out, " in ");
    write_duration(out, overview->duration_ns, 0);
    write_format(out, "; %" PRIu64 " failed; ", overview->errors);
    write_count(out, overview->callbacks, "callback");
    write_text(out, "; ");
    write_count(out, overview->faults, "fault");
    write_char(out, '\n');
    if (overview->calls) {
        write_label(out, "first FP");
        write_fp_state(out, trace_header(overview->trace)->arch, overview->first_fp);
        write_char(out, '\n');
    }
    write_label(out, "trace");
    write_size(out, overview->file_size, 0);
    write_format(out, ", format %u", trace_header(overview->trace)->version);
    const struct field *version = &overview->process->fields[FIELD_process_tracer_version];
    if (version->size) {
        write_text(out, ", by cltrace ");
        write_escaped_text(out, version->text);
    }
    write_text(out, trace_is_incomplete(overview->trace) ? ", incomplete\n" : ", complete\n");
}

static void write_missing(struct writer *out, const struct overview *overview)
{
    for (size_t i = 0; i < overview->gaps.count; i++) {
        write_list_label(out, "missing", i);
        write_gap(out, overview->gaps.items[i]);
        write_char(out, '\n');
    }
    for (size_t i = 0; i < overview->untraced.count; i++)
        write_line(out, i ? "" : "untraced", overview->untraced.items[i]);
}

static void write_stderr_tail(struct writer *out, const struct field *tail)
{
    for (size_t at = 0, length; at < tail->size; at += length + 1) {
        const char *end = memchr(tail->text + at, '\n', tail->size - at);
        length = end ? (size_t)(end - tail->text) - at : tail->size - at;
        write_list_label(out, "stderr", at);
        write_escaped(out, tail->text + at, length);
        write_char(out, '\n');
    }
}

static void write_end(struct writer *out, const struct overview *overview)
{
    const struct ending *ending = &overview->ending;
    if (ending->run_end)
        write_stderr_tail(out, &ending->run_end->fields[FIELD_run_end_stderr_tail]);
    write_label(out, "ending");
    write_ending(out, ending);
    write_char(out, '\n');
    if (ending->fault.note) {
        write_label(out, "fault at");
        write_location(out, symbols_find(overview->symbols,
                                         ending->fault.note->fields[FIELD_fault_pc].number,
                                         ADDRESS_EXACT));
        write_char(out, '\n');
    }
    for (size_t i = 0; i < ending->unfinished.count && i < SHOWN_CALLS; i++) {
        const struct call *call = ending->unfinished.items[i];
        write_list_label(out, "unfinished", i);
        write_call_reference(out, call);
        write_format(out, ", on thread %" PRIu32 ", from ", call->thread);
        write_location(out, symbol_of_site(overview->symbols, call));
        write_char(out, '\n');
    }
    if (ending->unfinished.count > SHOWN_CALLS) {
        write_label(out, "");
        write_format(out, "and %zu more\n", ending->unfinished.count - SHOWN_CALLS);
    }
}

void write_info(struct writer *out, const struct overview *overview)
{
    write_process(out, overview);
    write_libraries(out, &overview->installation);
    write_answers(out, "platforms", &overview->installation.platforms);
    write_answers(out, "devices", &overview->installation.devices);
    write_amounts(out, overview);
    write_missing(out, overview);
    write_end(out, overview);
}
