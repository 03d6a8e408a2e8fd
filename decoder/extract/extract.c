#include "decoder/extract/extract.h"

#include <inttypes.h>
#include <stdarg.h>

#include "decoder/api/names.h"
#include "decoder/extract/new_file.h"
#include "decoder/model/constants.h"
#include "decoder/output/units.h"
#include "decoder/support/map.h"

enum { NAME_SIZE = 128 };

/* A program's latest build. */
struct build {
    uint32_t program;
    uint64_t call;
    UT_hash_handle hh;
};

struct saved_log {
    UT_hash_handle hh;
    char name[2 * NAME_SIZE];
};

struct extraction {
    const char *folder;
    struct writer *out;
    struct build *builds;
    struct saved_log *logs;
    struct note *run_end;
    uint64_t file_count;
    bool failed;
};

/* What the names of one program's or one build's files start with. */
struct stem {
    char text[NAME_SIZE];
};

/* A call that failed or never returned made no program, so its own number stands in. */
static struct stem program_stem(uint32_t program, uint64_t call)
{
    struct stem stem;
    snprintf(stem.text, sizeof stem.text, "%s-%" PRIu64, program ? "program" : "call",
             program ? program : call);
    return stem;
}

static struct stem build_stem(uint32_t program, uint64_t call)
{
    struct stem stem = program_stem(program, call);
    size_t length = strlen(stem.text);
    if (program && call)
        snprintf(stem.text + length, sizeof stem.text - length, ".build-%" PRIu64, call);
    return stem;
}

static void write_outcome(struct writer *out, const struct call *call)
{
    const char *status = status_name(call->status);
    write_format(out, "  call %" PRIu64 ", ", call->index);
    write_escaped_text(out, call->function->name);
    if (call->outcome == CALL_UNFINISHED || call->outcome == CALL_ABANDONED)
        write_styled(out, STYLE_BAD, ", never returned");
    else if (call_failed(call))
        write_format(out, ", %s", status ? status : "failed");
}

/* `from` may be NULL. */
__attribute__((format(printf, 5, 6))) static void save(struct extraction *extraction,
                                                       const struct call *from, const void *bytes,
                                                       size_t size, const char *name_format, ...)
{
    char name[2 * NAME_SIZE];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    char *path = format_text("%s/%s", extraction->folder, name);
    extraction->failed = extraction->failed || !new_file_write(path, bytes, size);
    if (!extraction->failed) {
        extraction->file_count++;
        write_size(extraction->out, size, strlen("1023 KiB "));
        write_spaces(extraction->out, 2);
        write_escaped_text(extraction->out, path);
        if (from)
            write_outcome(extraction->out, from);
        write_char(extraction->out, '\n');
    }
    free(path);
}

static bool is_there(const struct call *call, enum content_state state, const char *what)
{
    if (state != CONTENT_PRESENT && state != CONTENT_NONE)
        complain("call %" PRIu64 ": the trace lacks %s: %s", call->index, what,
                 state == CONTENT_UNREADABLE ? "the program's pointer was bad"
                                             : "it was too large, or was lost");
    return state == CONTENT_PRESENT;
}

/* Closes the memory writer. */
static void save_written(struct extraction *extraction, const struct call *call,
                         struct writer *contents, struct stem stem, const char *extension)
{
    size_t size = (size_t)(contents->next - contents->buffer);
    char *bytes = writer_close_to_text(contents);
    save(extraction, call, bytes, size, "%s.%s", stem.text, extension);
    free(bytes);
}

static void save_source(struct extraction *extraction, const struct call *call)
{
    const struct arg *strings = &call->args[ARG_clCreateProgramWithSource_strings];
    if (!is_there(call, strings->state, "the source"))
        return;
    struct writer *source = writer_open_memory();
    struct list_element part;
    for (size_t cursor = 0; arg_next_element(strings, &cursor, &part);)
        if (is_there(call, part.state, "a part of the source"))
            write_bytes(source, part.bytes, part.size);
    save_written(extraction, call, source, program_stem(call->result.handle.number, call->index),
                 "cl");
}

static void save_il(struct extraction *extraction, const struct call *call)
{
    const struct arg *il = &call->args[ARG_clCreateProgramWithIL_il];
    if (!is_there(call, il->state, "the IL"))
        return;
    bool is_spirv = il->size >= 4 && (!memcmp(il->bytes, "\x03\x02\x23\x07", 4) ||
                                      !memcmp(il->bytes, "\x07\x23\x02\x03", 4));
    save(extraction, call, il->bytes, (size_t)il->size, "%s.%s",
         program_stem(call->result.handle.number, call->index).text, is_spirv ? "spv" : "il");
}

static void save_binaries(struct extraction *extraction, const struct call *call)
{
    const struct arg *binaries = &call->args[ARG_clCreateProgramWithBinary_binaries];
    if (!is_there(call, binaries->state, "the binaries"))
        return;
    struct list_element binary;
    for (size_t cursor = 0, number = 1; arg_next_element(binaries, &cursor, &binary); number++)
        if (is_there(call, binary.state, "a binary"))
            save(extraction, call, binary.bytes, binary.size, "%s.binary-%zu.bin",
                 program_stem(call->result.handle.number, call->index).text, number);
}

/* Lists the programs that a build took in, each with the name that it is included by, if any. */
static void save_inputs(struct extraction *extraction, const struct call *call, struct stem stem,
                        const struct arg *programs, const struct arg *names)
{
    if (!programs->handle_count)
        return;
    struct writer *list = writer_open_memory();
    struct list_element name;
    for (size_t i = 0, cursor = 0; i < programs->handle_count; i++) {
        write_text(list, program_stem(programs->handles[i].handle.number, 0).text);
        if (names && arg_next_element(names, &cursor, &name) && name.state == CONTENT_PRESENT) {
            write_text(list, ".cl\t");
            write_escaped(list, name.bytes, name.size);
        }
        write_char(list, '\n');
    }
    save_written(extraction, call, list, stem, names ? "headers" : "inputs");
}

static struct build *build_of(struct extraction *extraction, uint32_t program)
{
    return MAP_GET(extraction->builds, program, program);
}

static void save_build(struct extraction *extraction, const struct call *call)
{
    const struct arg *args = call->args;
    bool links = call->function->id == FN_clLinkProgram;
    uint32_t program = (links ? call->result : args[0]).handle.number;
    if (links)
        build_of(extraction, program)->call = call->index;
    struct stem stem = build_stem(program, call->index);
    /* All three functions have their options in the same place. */
    const struct arg *options = &args[ARG_clBuildProgram_options];
    if (is_there(call, options->state, "the options") || options->state == CONTENT_NONE)
        save(extraction, call, options->size ? arg_text(options) : "", (size_t)options->size,
             "%s.options", stem.text);
    if (links)
        save_inputs(extraction, call, stem, &args[ARG_clLinkProgram_input_programs], NULL);
    else if (call->function->id == FN_clCompileProgram)
        save_inputs(extraction, call, stem, &args[ARG_clCompileProgram_input_headers],
                    &args[ARG_clCompileProgram_header_include_names]);
    const struct field *errors =
        extraction->run_end ? &extraction->run_end->fields[FIELD_run_end_stderr_tail] : NULL;
    if (call->outcome == CALL_UNFINISHED && errors && errors->size)
        save(extraction, NULL, errors->text, errors->size, "%s.stderr", stem.text);
}

/* The shim and the program may both have asked for the same log. */
static void save_log(struct extraction *extraction, struct handle program, struct handle device,
                     const char *log)
{
    if (!log || !log[strspn(log, " \r\n")] || !program.number)
        return;
    struct saved_log *added = allocate(1, sizeof *added), *saved = NULL;
    snprintf(added->name, sizeof added->name, "%s.device-%" PRIu32 ".log",
             build_stem(program.number, build_of(extraction, program.number)->call).text,
             device.number);
    HASH_FIND_STR(extraction->logs, added->name, saved);
    if (saved) {
        free(added);
        return;
    }
    HASH_ADD_STR(extraction->logs, name, added);
    save(extraction, NULL, log, strlen(log), "%s", added->name);
}

static void observe_end(struct extraction *extraction, const struct call *call)
{
    const struct arg *args = call->args;
    switch (call->function->id) {
    case FN_clCreateProgramWithSource:
        save_source(extraction, call);
        break;
    case FN_clCreateProgramWithIL:
    case FN_clCreateProgramWithILKHR:
        save_il(extraction, call);
        break;
    case FN_clCreateProgramWithBinary:
        save_binaries(extraction, call);
        break;
    case FN_clBuildProgram:
    case FN_clCompileProgram:
    case FN_clLinkProgram:
        save_build(extraction, call);
        break;
    case FN_clGetProgramBuildInfo:
        if (args[ARG_clGetProgramBuildInfo_param_name].word == PROGRAM_BUILD_LOG &&
            !call_failed(call))
            save_log(extraction, args[ARG_clGetProgramBuildInfo_program].handle,
                     args[ARG_clGetProgramBuildInfo_device].handle,
                     arg_text(&args[ARG_clGetProgramBuildInfo_param_value]));
        break;
    default:
        break;
    }
}

static void observe_note(struct extraction *extraction, const struct event *event)
{
    const struct field *fields = event->note->fields;
    if (event->note->kind == NOTE_run_end && !extraction->run_end)
        extraction->run_end = note_copy(event->note);
    if (event->note->kind != NOTE_build_log)
        return;
    struct handle program = fields[FIELD_build_log_program].handle;
    if (event->call && event->call->function->id == FN_clLinkProgram)
        build_of(extraction, program.number)->call = event->call->index;
    save_log(extraction, program, fields[FIELD_build_log_device].handle,
             fields[FIELD_build_log_log].text);
}

/* A callback may ask for the log before the build returns. */
static void observe_entry(struct extraction *extraction, const struct call *call)
{
    if (call->function->id == FN_clBuildProgram || call->function->id == FN_clCompileProgram)
        build_of(extraction, call->args[0].handle.number)->call = call->index;
}

bool extract_programs(struct trace *trace, const char *folder, struct writer *out)
{
    struct extraction extraction = {.folder = folder, .out = out};
    for (struct event event; !extraction.failed && trace_next(trace, &event);) {
        if (event.kind == EVENT_ENTER)
            observe_entry(&extraction, event.call);
        else if (event.kind == EVENT_END)
            observe_end(&extraction, event.call);
        else if (event.kind == EVENT_NOTE)
            observe_note(&extraction, &event);
    }
    if (!extraction.failed && !extraction.file_count)
        write_text(out, "The trace holds no program.\n");
    MAP_FREE(extraction.builds);
    MAP_FREE(extraction.logs);
    free(extraction.run_end);
    return !extraction.failed;
}
