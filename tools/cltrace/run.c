#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "cltrace/injection.h"
#include "cltrace/macros.h"
#include "cltrace/settings.h"
#include "tools/cltrace/command.h"
#include "tools/cltrace/run/live.h"
#include "tools/cltrace/run/output.h"
#include "tools/cltrace/run/preload.h"
#include "tools/cltrace/run/process.h"
#include "tools/cltrace/run/top_finding.h"
#include "tools/cltrace/run/traces.h"
#include "tools/cltrace/run/untraced.h"
#include "tools/cltrace/seconds.h"

enum { LIVE = SETTING_COUNT, TIMEOUT, STDERR };

/* The settings come first, so that a setting's number is its option's position. */
static const struct command_option options[] = {
#define SETTING(name, variable, option, letter, value, argument, help) \
    {option, letter, argument, help},
#include "cltrace/settings.def"
#undef SETTING
    [LIVE] = {"live", 0, NULL, "print the calls on stderr as they happen"},
    [TIMEOUT] = {"timeout", 0, "S", "after this many seconds kill it and all that it started"},
    [STDERR] = {"stderr", 0, NULL, "keep the end of its stderr in the trace"},
};

static const struct {
    const char *variable;
    const char *switch_value;
} settings[] = {
#define SETTING(name, variable, option, letter, value, ...) {variable, value},
#include "cltrace/settings.def"
#undef SETTING
};

/* What the option should have been given; NULL when the value is good. */
static const char *expected_instead(enum setting setting, const char *value)
{
    uint64_t size = 0;
    switch (setting) {
    case SETTING_output:
        return *value ? NULL : "a file name";
    case SETTING_max_size:
        return setting_parse_size(value, &size) && size >= SETTING_SMALLEST_MAX_SIZE
                   ? NULL
                   : "a whole size of at least 1M, such as 50M or 2G";
    case SETTING_inject:
        return injections_parse(value, (struct injection[MAX_INJECTIONS]){0}, &(size_t){0});
    default:
        return NULL;
    }
}

static bool apply_setting(struct launch *launch, const struct command *command,
                          enum setting setting, const char *value)
{
    const char *expected = expected_instead(setting, value);
    if (expected)
        usage_error(command, "--%s needs %s, not '%s'", options[setting].name, expected, value);
    else
        launch_set(launch, settings[setting].variable, value);
    return !expected;
}

static bool apply_options(struct launch *launch, const struct invocation *invocation)
{
    bool has_injections = false;
    for (size_t i = 0; i < invocation->given.count; i++) {
        const struct given_option *given = &invocation->given.items[i];
        if (given->position >= SETTING_COUNT)
            continue;
        enum setting setting = (enum setting)given->position;
        char *value =
            setting == SETTING_inject && has_injections
                ? format_text("%s,%s", launch_get(launch, settings[setting].variable), given->value)
                : format_text("%s", options[setting].argument ? given->value
                                                              : settings[setting].switch_value);
        bool is_good = apply_setting(launch, invocation->command, setting, value);
        free(value);
        if (!is_good)
            return false;
        has_injections |= setting == SETTING_inject;
    }
    launch->keeps_stderr = option_given(invocation, STDERR);
    return option_seconds(invocation, TIMEOUT, &launch->limit_ms);
}

static bool is_quiet(const struct launch *launch)
{
    const char *value = launch_get(launch, settings[SETTING_quiet].variable);
    bool quiet = false;
    return value && setting_parse_switch(value, &quiet) && quiet;
}

static uint64_t unix_ns(void)
{
    const uint64_t ns_per_second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * ns_per_second + (uint64_t)now.tv_nsec;
}

static uint64_t start_new_run(struct launch *launch, uint64_t started_unix_ns)
{
    const uint64_t seed[] = {started_unix_ns, (uint64_t)getpid()};
    uint64_t id = trace_hash(seed, sizeof seed);
    char *text = format_text("%" PRIx64, id);
    launch_set(launch, RUN_ID_VARIABLE, text);
    free(text);
    return id;
}

static void conclude(const struct launch *launch, const struct ending *ending, const char *output,
                     uint64_t run_id, uint64_t started_unix_ns)
{
    const char *program = launch->arguments[0];
    bool quiet = is_quiet(launch);
    if (ending->timed_out)
        complain("%s timed out after %g s and was killed", program, (double)launch->limit_ms / 1e3);
    else if (ending->worth_telling && !quiet)
        complain("%s was killed by %s", program, ending->signal);

    struct run_traces traces = find_run_traces(output, run_id);
    if (traces.own.count) {
        finish_run_traces(&traces, ending, quiet);
        if (ending->status && !quiet)
            tell_top_finding(&traces);
    } else {
        char *reason = why_output_failed(output);
        if (!reason)
            reason = why_untraced(program);
        complain("nothing was recorded: %s", reason);
        free(reason);
        disown_earlier_traces(&traces, output, started_unix_ns, unix_ns());
    }
    free_run_traces(&traces);
}

static int record(struct launch *launch, const char *output, bool is_live)
{
    launch_set(launch, settings[SETTING_output].variable, output);
    uint64_t started_unix_ns = unix_ns(), run_id = start_new_run(launch, started_unix_ns);
    if (is_live)
        launch->live = live_open(output, run_id);
    struct ending ending = run_process(launch);
    if (is_live)
        live_close(launch->live);
    if (ending.started)
        conclude(launch, &ending, output, run_id, started_unix_ns);
    free(ending.killed.items);
    free(ending.stderr_tail);
    return ending.status;
}

static int run(const struct invocation *invocation)
{
    struct launch launch = {.arguments = invocation->operands};
    int status = STATUS_RUN_FAILED;
    if (apply_options(&launch, invocation) && preload_tracer(&launch)) {
        char *output = choose_output(launch_get(&launch, settings[SETTING_output].variable));
        if (output)
            status = record(&launch, output, option_given(invocation, LIVE));
        free(output);
    }
    launch_free(&launch);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program and record its OpenCL calls",
    .details = "Without -o the trace is PROGRAM.PID.cltrace in the current directory.\n"
               "The exit status is the program's, or 128+N if signal N killed it; 125 if cltrace\n"
               "itself failed, 126 if the program cannot be run and 127 if it was not found.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .runs_program = true,
    .trouble_status = STATUS_RUN_FAILED,
    .run = run,
};
