/* use-after-release: the program uses an object to which it holds no reference. */
#include "decoder/diagnose/words.h"
#include "decoder/model/kernels.h"
#include "decoder/output/units.h"

static bool is_gone(const struct object *object, const struct call *call)
{
    return object && !object->references && object->released.index < call->index &&
           (!object->is_lent || call->function->traits & RELEASES);
}

static void show_history(struct diagnosis *diagnosis, struct finding *finding,
                         const struct object *object)
{
    finding_evidence(finding, "Created by %s", words_mark_and_site(diagnosis, object->created));
    if (object->retains)
        finding_evidence(finding, "Retained %s, last by %s",
                         WORDS(diagnosis, write_count, object->retains, "time"),
                         words_mark_and_site(diagnosis, object->retained));
    finding_evidence(finding, "Released for the last time by %s",
                     words_mark_and_site(diagnosis, object->released));
}

static void report_use(struct diagnosis *diagnosis, const struct call *call,
                       const struct object *object, bool as_kernel_arg)
{
    bool worked = call->outcome == CALL_RETURNED && !call_failed(call);
    /* An unseen call may have retained it, or made another object in its place. */
    if (worked && diagnosis->state.has_unseen_calls)
        return;
    struct group *group = group_start_cause(diagnosis, FINDING_use_after_release, call, call->site,
                                            object->released.site);
    if (!group)
        return;
    bool releases = call->function->traits & RELEASES;
    bool is_kept_alive = object->children && worked && !releases;
    struct finding *finding = group->finding =
        REPORT(diagnosis, use_after_release, is_kept_alive ? SEVERITY_WARNING : SEVERITY_ERROR,
               "%s %s %s, made by %s, after %s had given up the last reference to it.",
               words_call(diagnosis, call), releases ? "released" : "used",
               words_handle(diagnosis, object->handle), words_mark(diagnosis, object->created),
               words_mark(diagnosis, object->released));
    finding_add_call(finding, call->index);
    finding_add_call(finding, object->released.index);
    finding_add_call(finding, object->created.index);
    show_history(diagnosis, finding, object);
    finding_evidence(finding, "%s by %s", releases ? "Released again" : "Used",
                     words_mark_and_site(diagnosis, mark_of(call)));
    if (is_kept_alive)
        finding_evidence(finding, "It worked only because other objects keep it alive.");
    if (as_kernel_arg)
        finding_fix(finding, "A kernel does not retain its arguments. Release the object after "
                             "the last launch that uses it.");
    else
        finding_fix(finding, "Release it once, after its last use. Each further owner, such as a "
                             "wrapper object or its copy, needs a retain of its own.");
}

static const struct object *gone_argument(const struct objects *objects, const struct call *call,
                                          const struct roles *roles)
{
    for (unsigned positions = roles->handles_in; positions;) {
        const struct arg *arg = &call->args[take_position(&positions)];
        const struct object *object = objects_find(objects, arg->word, arg->handle);
        for (size_t i = 0; i < arg->handle_count && !is_gone(object, call); i++)
            object = object_inside(objects, call, arg, i);
        if (is_gone(object, call))
            return object;
    }
    return NULL;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    const struct objects *objects = &diagnosis->state.objects;
    const struct roles *roles = roles_of(diagnosis->state.roles, call);
    const struct object *object = gone_argument(objects, call, roles);
    if (object) {
        report_use(diagnosis, call, object, false);
        return;
    }
    const struct object *kernel = launched_kernel(objects, call, roles);
    for (size_t i = 0; kernel && i < kernel->kernel->args.count; i++) {
        object = object_at(kernel->kernel->args.items[i].object);
        if (is_gone(object, call)) {
            report_use(diagnosis, call, object, true);
            return;
        }
    }
}

static bool takes_objects(const struct api_function *function, const struct roles *roles)
{
    (void)function;
    return roles->handles_in;
}

const struct rule use_after_release_rule = {.wants = takes_objects, .call = on_call};
