#include <inttypes.h>
#include <stdlib.h>

#include "decoder/output/units.h"
#include "decoder/output/value_text.h"
#include "decoder/replay/trial.h"

bool outcome_is_as_recorded(const struct plan *plan, const struct outcome *outcome)
{
    return !outcome->differences && failure_is_like(&plan->failure, &outcome->failure);
}

static void write_log(struct writer *out, const char *log)
{
    while (*(log += strspn(log, "\n"))) {
        char *line = duplicate(log, strcspn(log, "\n"));
        write_text(out, "    ");
        write_escaped_text(out, line);
        write_char(out, '\n');
        log += strlen(line);
        free(line);
    }
}

static void write_difference(struct writer *out, const struct plan *plan,
                             const struct outcome *outcome)
{
    const struct plan_step *step = &plan->steps.items[outcome->first.step];
    write_styled(out, STYLE_BAD, "First difference");
    write_format(out, ": call %" PRIu64 ", %s, ", step->call, api_functions[step->function].name);
    if (step->kind == STEP_CHECK) {
        write_text(out, "read back other data");
    } else if (step->expects_pointer) {
        write_text(out, "returned NULL");
    } else {
        write_text(out, "returned ");
        write_status(out, outcome->first.status);
        write_text(out, ", not ");
        write_status(out, step->status);
    }
    write_text(out, ".\n");
    write_log(out, outcome->build_log);
    if (outcome->differences > 1) {
        write_count(out, outcome->differences - 1, "more difference");
        write_text(out, " followed.\n");
    }
}

static void write_endings(struct writer *out, const struct plan *plan,
                          const struct outcome *outcome)
{
    bool is_like = failure_is_like(&plan->failure, &outcome->failure);
    if (is_like && plan->failure.kind == FAILURE_NONE)
        return;
    if (is_like) {
        write_text(out, "It happened again: ");
    } else {
        write_text(out, "Recorded: ");
        write_failure(out, &plan->failure);
        write_text(out, ".\nReplayed: ");
    }
    write_failure(out, &outcome->failure);
    write_text(out, ".\n");
}

/* What may explain another outcome. */
static void write_other_surroundings(struct writer *out, const struct origin *origin,
                                     const struct outcome *outcome)
{
    const char *device = origin_answer(origin, origin->first_device, ANSWER_NAME);
    if (device && strncmp(device, outcome->device, sizeof outcome->device - 1) != 0) {
        write_text(out, "The trace was recorded on ");
        write_escaped_text(out, device);
        write_text(out, ".\n");
    }
    for (size_t i = 0; i < origin->settings.count; i++) {
        if (origin_setting_holds(origin->settings.items[i]))
            continue;
        write_text(out, "The trace was recorded with ");
        write_escaped_text(out, origin->settings.items[i]);
        write_text(out, ", and this replay was not.\n");
    }
}

void write_replay_outcome(struct writer *out, const struct plan *plan,
                          const struct outcome *outcome)
{
    write_text(out, "Replayed ");
    write_count(out, outcome->calls, "call");
    if (outcome->device[0]) {
        write_text(out, " on ");
        write_escaped_text(out, outcome->device);
    }
    write_text(out, ", and compared ");
    write_count(out, outcome->checks, "read-back");
    write_text(out, ".\n");
    uint64_t unplanned = plan->read_backs - plan_count(plan, &plan->order, STEP_CHECK);
    if (unplanned) {
        write_text(out, "Not compared: ");
        write_count(out, unplanned, "read-back");
        write_text(out, " (of memory that nothing wrote, left out, or raced by another thread).\n");
    }
    if (outcome->other_answers)
        write_format(out, "Queries with another status, which do not count here: %" PRIu64 ".\n",
                     outcome->other_answers);
    if (outcome->first.step)
        write_difference(out, plan, outcome);
    write_endings(out, plan, outcome);
    if (outcome_is_as_recorded(plan, outcome)) {
        write_styled(out, STYLE_GOOD, "Same outcome.");
    } else {
        write_other_surroundings(out, &plan->origin, outcome);
        write_styled(out, STYLE_BAD, "Another outcome.");
    }
    write_char(out, '\n');
}
