/* Delta debugging over *roots*: calls that are kept for their own sake. A trial runs the roots and
 * all that they need, so it never uses an object that was not made, built or given arguments. */
#include "decoder/replay/minimize.h"

#include <stdlib.h>

#include "decoder/output/value_text.h"
#include "decoder/replay/trial.h"

enum { LONGEST_TAIL_TRIED = 4, SPARE_SECONDS = 2, SLOWDOWN_ALLOWED = 3 };

struct search {
    const struct plan *plan;
    uint32_t failing_step; /* with a failure that is an error code; otherwise 0 */
    struct outcome first;
    struct trial_options options;
    double seconds_left;
    unsigned trials;
    bool fails_on_zeros; /* the whole trace does */
    bool *is_kept;
    step_list roots, best, candidate, steps;
};

static bool is_needed(bool *is_kept, uint32_t step, bool keeps)
{
    is_kept[step] |= keeps;
    return is_kept[step];
}

/* Whether all that the step needs is kept, which with `keeps` it makes true. */
static bool has_its_needs(const struct search *search, const struct plan_step *step, bool keeps)
{
    const struct plan *plan = search->plan;
    bool has = is_needed(search->is_kept, plan->variables.items[step->callee].defined_by, keeps);
    for (uint32_t i = 0; i < step->need_count; i++)
        has &= is_needed(search->is_kept, plan->needs.items[step->first_need + i], keeps);
    for (uint32_t i = 0; i < step->term_count; i++) {
        const struct term *term = step_terms(plan, step) + i;
        if (term->kind == TERM_VARIABLE)
            has &=
                is_needed(search->is_kept, plan->variables.items[term->variable].defined_by, keeps);
    }
    return has;
}

/* Steps need only those with lower numbers, so one pass downwards finds them all. */
static void complete_candidate(struct search *search)
{
    const struct plan *plan = search->plan;
    memset(search->is_kept, 0, plan->steps.count);
    search->is_kept[0] = search->is_kept[search->failing_step] = true;
    for (size_t i = 0; i < search->candidate.count; i++)
        search->is_kept[search->candidate.items[i]] = true;
    for (size_t id = plan->steps.count - 1; id > 0; id--) {
        if (search->is_kept[id])
            has_its_needs(search, &plan->steps.items[id], true);
    }
    search->steps.count = 0;
    for (size_t i = 0; i < plan->order.count; i++) {
        uint32_t id = plan->order.items[i];
        const struct plan_step *step = &plan->steps.items[id];
        if (search->is_kept[id] || (step->is_attendant && has_its_needs(search, step, false)))
            *VECTOR_PUSH(search->steps) = id;
    }
}

static void swap_lists(step_list *a, step_list *b)
{
    step_list kept = *a;
    *a = *b;
    *b = kept;
}

static struct outcome run(struct search *search)
{
    search->options.total_seconds = search->seconds_left;
    struct outcome outcome = trial_run(search->plan, &search->steps, &search->options);
    search->seconds_left -= outcome.seconds;
    search->trials++;
    return outcome;
}

/* A call that newly fails could bring the same crash about for another reason. */
static bool fails_the_same(const struct search *search, const struct outcome *outcome)
{
    if (outcome->trouble[0] || outcome->ran_out_of_time)
        return false;
    if (search->failing_step)
        return outcome->failure.kind == FAILURE_NONE && !outcome->differences;
    return failure_is_same(&search->first.failure, &outcome->failure) &&
           (!outcome->differences || outcome->first.step == search->first.first.step);
}

/* A kernel whose input is no longer written can crash alike on whatever its buffer holds. */
static bool fails_on_zeros_too(struct search *search, const struct outcome *plain)
{
    if (!plain->bare_buffers)
        return true;
    if (search->seconds_left <= 0)
        return false;
    search->options.zeroes_buffers = true;
    struct outcome outcome = run(search);
    search->options.zeroes_buffers = false;
    return fails_the_same(search, &outcome);
}

/* Tries the roots without those from `start` to `end`, and drops them if the failure stays. */
static bool try_without(struct search *search, size_t start, size_t end)
{
    search->candidate.count = 0;
    for (size_t i = 0; i < search->roots.count; i++) {
        if (i < start || i >= end)
            *VECTOR_PUSH(search->candidate) = search->roots.items[i];
    }
    complete_candidate(search);
    if (search->steps.count < search->best.count) {
        if (search->seconds_left <= 0)
            return false;
        struct outcome outcome = run(search);
        if (!fails_the_same(search, &outcome) ||
            (search->fails_on_zeros && !fails_on_zeros_too(search, &outcome)))
            return false;
        if (search->first.failure.is_unseen)
            search->first.failure = outcome.failure;
        swap_lists(&search->best, &search->steps);
        complain("trial %u: %zu calls left", search->trials,
                 plan_count(search->plan, &search->best, STEP_CALL));
    }
    swap_lists(&search->roots, &search->candidate);
    return true;
}

static void shrink(struct search *search)
{
    /* Most failures need nothing but the call that they show in. */
    for (size_t tail = 0; tail <= LONGEST_TAIL_TRIED && tail < search->roots.count;
         tail = tail ? 2 * tail : 1)
        try_without(search, 0, search->roots.count - tail);
    for (size_t chunk = search->roots.count; chunk > 1;) {
        chunk = ((chunk < search->roots.count ? chunk : search->roots.count) + 1) / 2;
        /* From the end, where calls are less often needed by those that stay. */
        for (size_t end = search->roots.count; end > 0 && search->seconds_left > 0;) {
            size_t start = end > chunk ? end - chunk : 0;
            try_without(search, start, end);
            end = start;
        }
    }
}

static void take_roots(struct search *search, const step_list *steps, size_t last)
{
    search->candidate.count = 0;
    for (size_t i = 0; i < steps->count && i <= last && steps->items[i] != search->failing_step;
         i++) {
        const struct plan_step *step = &search->plan->steps.items[steps->items[i]];
        if (step->kind == STEP_CALL && !step->is_attendant)
            *VECTOR_PUSH(search->candidate) = steps->items[i];
    }
}

static char *describe_goal(const struct search *search, const struct failure *failure)
{
    struct writer *out = writer_open_memory();
    if (search->failing_step) {
        const struct plan_step *step = &search->plan->steps.items[search->failing_step];
        write_status(out, step->status);
        write_format(out, " from %s", api_functions[step->function].name);
    } else {
        write_failure(out, failure);
    }
    return writer_close_to_text(out);
}

static bool repeat_failure(struct search *search)
{
    const struct plan *plan = search->plan;
    const char *path = trace_path(plan->trace);
    take_roots(search, &plan->order, SIZE_MAX);
    complete_candidate(search);
    const struct outcome *first = &search->first;
    search->first = run(search);
    bool is_repeated = fails_the_same(search, first) &&
                       (search->failing_step || failure_is_like(&plan->failure, &first->failure));
    char *goal = describe_goal(search, is_repeated ? &first->failure : &plan->failure);
    if (first->trouble[0])
        complain("%s: %s", path, first->trouble);
    else if (first->ran_out_of_time)
        complain("%s: one replay takes longer than the time limit; raise --time-limit", path);
    else if (!is_repeated)
        complain("%s: a replay does not end in %s; 'cltrace replay' shows what it does", path,
                 goal);
    else
        complain("minimizing %zu calls that end in %s", plan_count(plan, &search->steps, STEP_CALL),
                 goal);
    free(goal);
    return is_repeated;
}

bool minimize(const struct plan *plan, double seconds, step_list *smallest)
{
    struct search search = {.plan = plan, .options.is_silent = true, .seconds_left = seconds};
    if (plan->failure.kind == FAILURE_NONE &&
        !(search.failing_step = plan_first_error(plan, &plan->order))) {
        complain("%s: no call crashed, hung or failed, so there is nothing to keep; leave out "
                 "--minimize",
                 trace_path(plan->trace));
        return false;
    }
    search.is_kept = allocate(plan->steps.count, sizeof *search.is_kept);
    bool is_repeated = repeat_failure(&search);
    if (is_repeated) {
        /* What comes after the crash was never run. */
        take_roots(&search, &search.steps, search.first.reached);
        swap_lists(&search.roots, &search.candidate);
        search.options.step_seconds = SPARE_SECONDS + SLOWDOWN_ALLOWED * search.first.seconds;
        if (plan->failure.kind == FAILURE_HANG)
            search.options.step_seconds = 0;
        search.fails_on_zeros = !search.failing_step && fails_on_zeros_too(&search, &search.first);
        swap_lists(&search.best, &search.steps);
        try_without(&search, 0, 0);
        shrink(&search);
        if (search.seconds_left <= 0)
            complain("the time limit is up; a higher --time-limit may give a shorter program");
        swap_lists(smallest, &search.best);
    }
    free(search.is_kept);
    free(search.roots.items);
    free(search.best.items);
    free(search.candidate.items);
    free(search.steps.items);
    return is_repeated;
}
