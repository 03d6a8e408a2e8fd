/* build-failed, with the compiler's own words. */
#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/diagnose/words.h"

enum { LOG_LINES = 12, LONGEST_HEADLINE = 200 };

/* The log follows the call: from the tracer, or else from the program's own query. */
struct awaited_log {
    struct handle program;
    struct finding *finding;
};

typedef VECTOR(struct awaited_log) awaited_logs;

static const char *first_error(const char *log)
{
    const char *line = strstr(log, "error");
    if (!line)
        return log + strspn(log, " \r\n");
    while (line > log && line[-1] != '\n')
        line--;
    return line;
}

static void take_log(awaited_logs *awaited, struct handle program, const char *log)
{
    for (size_t i = awaited->count; log && *first_error(log) && i-- > 0;) {
        if (!same_handle(awaited->items[i].program, program))
            continue;
        struct finding *finding = awaited->items[i].finding;
        const char *line = first_error(log);
        size_t length = strcspn(line, "\r\n");
        finding_extend(finding, " %.*s",
                       (int)(length < LONGEST_HEADLINE ? length : LONGEST_HEADLINE), line);
        finding_evidence(finding, "The build log, from its first error:");
        finding_quote(finding, line, LOG_LINES);
        awaited->items[i] = awaited->items[--awaited->count];
        return;
    }
}

static void on_event(struct diagnosis *diagnosis, void *memory, const struct event *event)
{
    (void)diagnosis;
    if (event->note && event->note->kind == NOTE_build_log)
        take_log(memory, event->note->fields[FIELD_build_log_program].handle,
                 event->note->fields[FIELD_build_log_log].text);
}

static bool is_bad_option(int32_t status)
{
    return status == STATUS_CL_INVALID_BUILD_OPTIONS ||
           status == STATUS_CL_INVALID_COMPILER_OPTIONS ||
           status == STATUS_CL_INVALID_LINKER_OPTIONS;
}

static bool is_rejected(int32_t status)
{
    return status == STATUS_CL_BUILD_PROGRAM_FAILURE ||
           status == STATUS_CL_COMPILE_PROGRAM_FAILURE ||
           status == STATUS_CL_LINK_PROGRAM_FAILURE || is_bad_option(status);
}

static uint64_t digest_of(const struct arg *arg)
{
    return arg->state == CONTENT_PRESENT ? trace_hash(arg->bytes, (size_t)arg->size) : 0;
}

static void report(struct diagnosis *diagnosis, awaited_logs *awaited, const struct call *call)
{
    const struct arg *options = &call->args[ARG_clBuildProgram_options];
    const struct object *program =
        object_passed(&diagnosis->state.objects, &call->args[0], KIND_program);
    const struct call *source = program ? program->program.source : NULL;
    uint64_t digest = source ? digest_of(&source->args[ARG_clCreateProgramWithSource_strings]) : 0;
    struct group *group =
        group_start_cause(diagnosis, FINDING_build_failed, call, call->site, digest);
    if (!group)
        return;
    struct finding *finding = group->finding =
        REPORT(diagnosis, build_failed, SEVERITY_WARNING, "%s failed with %s.",
               words_call(diagnosis, call), words_status(diagnosis, call->status));
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call->site));
    if (arg_text(options) && *arg_text(options))
        finding_evidence(finding, "Options: %s", arg_text(options));
    finding_fix(finding, "%s",
                is_bad_option(call->status)
                    ? "Correct the options. One vendor's own options are errors to another."
                    : "Correct the first error. 'cltrace extract' saves the source as the driver "
                      "got it, with the whole log.");
    bool links = call->function->id == FN_clLinkProgram;
    *VECTOR_PUSH(*awaited) =
        (struct awaited_log){links ? call->result.handle : call->args[0].handle, finding};
}

static bool concerns_builds(const struct api_function *function, const struct roles *roles)
{
    (void)roles;
    return function->traits & BUILDS || function->id == FN_clGetProgramBuildInfo;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    if (call->function->id == FN_clGetProgramBuildInfo) {
        if (call->args[ARG_clGetProgramBuildInfo_param_name].word == PROGRAM_BUILD_LOG)
            take_log(memory, call->args[0].handle,
                     arg_text(&call->args[ARG_clGetProgramBuildInfo_param_value]));
    } else if (call_failed(call) && is_rejected(call->status) &&
               !state_is_injected(&diagnosis->state, call)) {
        report(diagnosis, memory, call);
    }
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    (void)diagnosis;
    awaited_logs *awaited = memory;
    for (size_t i = 0; i < awaited->count; i++)
        finding_evidence(awaited->items[i].finding, "The trace has no build log for it.");
    free(awaited->items);
}

const struct rule build_failed_rule = {.memory_size = sizeof(awaited_logs),
                                       .wants = concerns_builds,
                                       .call = on_call,
                                       .event = on_event,
                                       .conclude = conclude};
