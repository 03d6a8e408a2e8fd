#include "shim/entry/nesting.h"

#include "shim/entry/binding.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"
#include "shim/session.h"

void nesting_unwind(struct thread *thread, uint32_t depth)
{
    if (thread->depth > depth) {
        NOTE_WRITE(unwound, [FIELD_unwound_depth] = field_number(depth));
        thread->depth = depth;
        thread->is_loading = false;
    }
}

static bool is_intact(const struct call *call, uintptr_t position)
{
    /* It may lie in a fiber's stack that has since been freed. */
    return (uintptr_t)call > position && os_is_readable((uintptr_t)call) &&
           call->seal == nesting_seal(call);
}

struct call *nesting_settle(struct thread *thread, uintptr_t here)
{
    if (!thread->depth && !thread->own_call)
        return NULL;
    uintptr_t position = os_stack_position(thread, here);
    if (thread->own_call && !is_intact(thread->own_call, position))
        thread->own_call = NULL;
    uint32_t depth = thread->depth;
    while (depth && !is_intact(thread->open_calls[depth - 1], position))
        depth--;
    nesting_unwind(thread, depth);
    if (thread->own_call && thread->own_call->depth == depth)
        return thread->own_call;
    return depth ? thread->open_calls[depth - 1] : NULL;
}

struct thread *nesting_thread_in_driver(uintptr_t here)
{
    struct thread *thread = os_current_thread();
    if (!thread || !session_is_started() || thread->generation != session.generation)
        return NULL;
    const struct call *open = nesting_settle(thread, here);
    bool in_driver = open ? open->function->origin != ORIGIN_CALLBACK : thread->is_drivers;
    return in_driver ? thread : NULL;
}

static bool in_one_module(uintptr_t first, uintptr_t second)
{
    struct address_range module;
    return os_module_range(first, &module) && range_holds(module, second);
}

static bool is_in_backtrace(const struct call *outer, const struct call *call)
{
    uint64_t frames[TRACE_MAX_FRAMES];
    size_t depth = os_backtrace(frames, TRACE_MAX_FRAMES), found = 0;
    for (size_t i = 0; i < depth; i++)
        found += frames[i] == outer->site;
    return found > (outer->site == call->site);
}

/* A driver built without -Bsymbolic has the shim's exports in its own dispatch table. The function
 * meant is the driver's, and that table is in the driver. */
static api_entry function_of_own_driver(struct call *call)
{
    const struct api_function *function = call->function;
    for (size_t i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        uint64_t object = call->words[i], dispatch;
        if (param->type != TYPE_HANDLE || api_is_output(param) ||
            (param->form != FORM_VALUE &&
             !peek_number(call->thread, (uintptr_t)object, sizeof(void *), &object)))
            continue;
        if (peek_number(call->thread, (uintptr_t)object, sizeof(void *), &dispatch))
            return os_module_function((uintptr_t)dispatch, function->name);
    }
    return NULL;
}

bool nesting_forwards(struct call *call)
{
    struct call *outer = nesting_settle(call->thread, (uintptr_t)call);
    if (!outer || outer->function->origin == ORIGIN_CALLBACK ||
        call->function->origin == ORIGIN_CALLBACK)
        return false;
    /* The site is in the shim when the loader went on by a tail call. */
    bool from_loader = in_one_module((uintptr_t)outer->target, call->site) ||
                       in_one_module((uintptr_t)nesting_forwards, call->site);
    if (from_loader) {
        if (!call->binding && !(call->target = function_of_own_driver(call)))
            call->target = os_resolve_for_loader(call->function->name, (uintptr_t)outer->target,
                                                 call->function == outer->function);
        return true;
    }
    /* The program is running, and not in a callback: either in a signal or exit handler, or after
     * a jump that left the outer call's bytes on the stack. */
    if (in_one_module(outer->site, call->site) && !is_in_backtrace(outer, call)) {
        nesting_unwind(call->thread, outer->depth);
        return false;
    }
    /* Another layer stands between the export and this library's own layer. */
    return call->binding && call->binding->kind == BINDING_LAYER && !binding_is_layer(outer) &&
           call->function == outer->function;
}
