#include "shim/entry/binding.h"

#include "shim/arch/arch.h"
#include "shim/entry/signature.h"
#include "shim/entry/wrappers.h"
#include "shim/record/note.h"

enum { FREE, FILLING, READY };

/* A hash table in which a binding's place is also its thunk's number. */
static struct binding bindings[ARCH_THUNK_COUNT];

static void note_untraced(const struct api_function *function, const char *reason)
{
    NOTE_WRITE(untraced, [FIELD_untraced_function] = field_text(function->name),
               [FIELD_untraced_reason] = field_text(reason));
}

static bool is_traced_already(const struct api_function *function, api_entry target)
{
    return target == wrappers[function->id] || (uintptr_t)target - (uintptr_t)arch_thunks <
                                                   (uintptr_t)ARCH_THUNK_COUNT * ARCH_THUNK_SIZE;
}

api_entry binding_wrap(const struct api_function *function, api_entry target,
                       enum binding_kind kind)
{
    if (kind != BINDING_LAYER && is_traced_already(function, target))
        return target;
    if (!ARCH_HAS_THUNKS) {
        note_untraced(function, "function pointers cannot be traced on this processor");
        return target;
    }
    uintptr_t first = (uintptr_t)target / 16 + function->id;
    for (uintptr_t step = 0; step < ARCH_THUNK_COUNT; step++) {
        uintptr_t number = (first + step) % ARCH_THUNK_COUNT;
        struct binding *binding = &bindings[number];
        int state = binding->state;
        if (state == FREE && atomic_compare_exchange_strong(&binding->state, &state, FILLING)) {
            binding->kind = kind;
            binding->function = function;
            binding->target = target;
            binding->state = state = READY;
        }
        if (state == READY && binding->function == function && binding->target == target &&
            binding->kind == kind)
            return (api_entry)((uintptr_t)arch_thunks + number * ARCH_THUNK_SIZE);
    }
    note_untraced(function, "the program has too many distinct function pointers");
    return target;
}

api_entry binding_enter(uint32_t number)
{
    struct binding *binding = &bindings[number];
    const struct api_function *signature = atomic_load(&binding->signature);
    if (UNLIKELY(!signature) && !binding->is_untraced) {
        signature = signature_in_driver(binding->function, binding->target);
        binding->signature = signature;
        if (!signature && !atomic_exchange(&binding->is_untraced, true))
            note_untraced(binding->function, "its signature depends on the version of its "
                                             "extension, which the driver does not give");
    }
    struct thread *thread = thread_get();
    if (!signature || !thread)
        return binding->target;
    struct passage *passage = &thread->passages[thread->passage_count++ % THREAD_PASSAGES];
    atomic_signal_fence(memory_order_seq_cst);
    *passage = (struct passage){binding, (uintptr_t)&passage};
    return wrappers[signature->id];
}
