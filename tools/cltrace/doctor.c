#include <stdlib.h>

#include "decoder/doctor/checks.h"
#include "decoder/doctor/report.h"
#include "tools/cltrace/command.h"
#include "tools/cltrace/run/executable.h"
#include "tools/cltrace/seconds.h"

enum { JSON, TIMEOUT };
enum { DEFAULT_LIMIT_MS = 15000 };

static const struct command_option options[] = {
    [JSON] = JSON_OPTION,
    [TIMEOUT] = {"timeout", 0, "S", "call a driver hung after this many seconds in one call (15)"},
};

static int report(const struct invocation *invocation, const struct survey *survey)
{
    struct findings findings = {0};
    check_drivers(survey, &findings);
    check_libraries(survey, &findings);
    findings_sort(&findings);
    (option_given(invocation, JSON) ? write_doctor_json : write_doctor)(invocation->out, survey,
                                                                        &findings);
    int status = findings_have_error(&findings);
    findings_free(&findings);
    return status;
}

static int run_doctor(const struct invocation *invocation)
{
    uint64_t limit_ms = DEFAULT_LIMIT_MS;
    if (!option_seconds(invocation, TIMEOUT, &limit_ms))
        return STATUS_TROUBLE;
    const char *program = invocation->operands[0];
    char *on_path = program ? executable_locate(program) : NULL;
    struct survey survey;
    int status = STATUS_TROUBLE;
    if (survey_take(&survey, on_path ? on_path : program, limit_ms))
        status = report(invocation, &survey);
    survey_free(&survey);
    free(on_path);
    return status;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "[PROGRAM]",
    .summary = "Check the OpenCL installation, and whether a program fits it",
    .details = "Each driver is tried in a process of its own. PROGRAM is read, not run.\n"
               "The exit status is 1 if there is an error among the findings.\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .max_operands = 1,
    .run = run_doctor,
};
