/* kernel-arg-race: a launch ran with an argument that another thread had set over its own. */
#include "decoder/diagnose/words.h"
#include "decoder/model/kernels.h"

static bool launches(const struct api_function *function, const struct roles *roles)
{
    return function->traits & ENQUEUES && roles->kernel != API_NO_PARAM;
}

static void report(struct diagnosis *diagnosis, const struct call *call, struct object *kernel,
                   size_t index)
{
    const struct kernel_arg *arg = &kernel->kernel->args.items[index];
    struct group *group = group_start(diagnosis, FINDING_kernel_arg_race, call, call->site, 0);
    if (!group)
        return;
    struct finding *finding = group->finding =
        REPORT(diagnosis, kernel_arg_race, SEVERITY_WARNING,
               "%s launched %s with another thread's argument %zu: thread %" PRIu32
               " changed it after thread %" PRIu32 "'s %s.",
               words_call(diagnosis, call),
               words_kernel(diagnosis, (struct object_link){kernel, kernel->handle}), index,
               arg->set.thread, call->thread, words_mark(diagnosis, arg->overwritten));
    const struct call_mark steps[] = {arg->overwritten, arg->set, mark_of(call)};
    finding_add_call(finding, call->index);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        finding_add_call(finding, steps[i].index);
        finding_evidence(finding, "Thread %" PRIu32 ": %s", steps[i].thread,
                         words_mark_and_site(diagnosis, steps[i]));
    }
    finding_fix(finding, "Give each thread a kernel object of its own, or hold one lock from the "
                         "first clSetKernelArg until the launch returns.");
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    struct state *state = &diagnosis->state;
    struct object *kernel = launched_kernel(&state->objects, call, roles_of(state->roles, call));
    for (size_t i = 0; kernel && i < kernel->kernel->args.count; i++) {
        if (kernel->kernel->args.items[i].overwritten.thread == call->thread) {
            report(diagnosis, call, kernel, i);
            return;
        }
    }
}

const struct rule kernel_arg_race_rule = {.wants = launches, .call = on_call};
