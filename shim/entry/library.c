#include "shim/entry/library.h"

#include "shim/arch/arch.h"
#include "shim/entry/binding.h"
#include "shim/entry/nesting.h"
#include "shim/record/note.h"
#include "shim/record/peek.h"
#include "shim/session.h"

enum { MAX_LIBRARIES = 16 };
enum { FREE, FILLING, READY };

struct library {
    atomic_int state;
    struct address_range module;
    _Atomic api_entry functions[FN_COUNT]; /* looked up on first use */
};

static struct library libraries[MAX_LIBRARIES], below_layer;

static bool goes_to_a_library(const struct call *call)
{
    return call && call->target && api_is_exported(call->function);
}

static struct library *library_at(uintptr_t address)
{
    for (struct library *library = libraries; library < libraries + MAX_LIBRARIES; library++) {
        if (library->state == READY && range_holds(library->module, address))
            return library;
    }
    return NULL;
}

void library_register(const struct call *call)
{
    uintptr_t entry = (uintptr_t)call->target;
    struct address_range module;
    if (!goes_to_a_library(call) || library_at(entry) || !os_module_range(entry, &module))
        return;
    for (struct library *library = libraries; library < libraries + MAX_LIBRARIES; library++) {
        int state = FREE;
        if (!atomic_compare_exchange_strong(&library->state, &state, FILLING))
            continue;
        library->module = module;
        for (size_t id = 0; id < FN_COUNT; id++)
            library->functions[id] = NULL;
        library->state = READY;
        NOTE_WRITE(library, [FIELD_library_entry_point] = field_number(entry));
        os_note_installed_drivers(entry);
        return;
    }
}

void library_set_layer_function(enum function_id id, api_entry entry)
{
    below_layer.functions[id] = entry;
    below_layer.state = READY;
}

void libraries_check(void)
{
    for (struct library *library = libraries; library < libraries + MAX_LIBRARIES; library++) {
        struct address_range module;
        if (library->state == READY && !os_module_range(library->module.start, &module)) {
            library->state = FREE;
            session_drop_caches();
        }
    }
}

void libraries_forget(void)
{
    for (struct library *library = libraries; library < libraries + MAX_LIBRARIES; library++)
        library->state = FREE;
}

struct library *library_of(const struct call *call)
{
    /* Going through the loader would bring the shim's calls back to its own layer. */
    if (below_layer.state == READY)
        return &below_layer;
    if (goes_to_a_library(call))
        return library_at((uintptr_t)call->target);
    for (struct library *library = libraries; library < libraries + MAX_LIBRARIES; library++) {
        if (library->state == READY)
            return library;
    }
    return NULL;
}

api_entry library_function(struct library *library, enum function_id id)
{
    if (!library || library->state != READY)
        return NULL;
    if (!library->functions[id] && library != &below_layer)
        library->functions[id] = os_module_function(library->module.start, api_functions[id].name);
    return library->functions[id];
}

/* A loader calls through the first argument's dispatch table unchecked, and a driver may leave a
 * slot empty. One whose table starts with cl_khr_icd 2's tag is dispatched another way. */
static bool driver_lacks(enum function_id id, const uint64_t *words)
{
    enum { ICD2_TAG = 0x434C3331, WIDTH = sizeof(void *) };
    static const uint16_t slots[] = {
#define SLOT(name) FN_##name,
#include "cltrace/api/dispatch.def"
#undef SLOT
    };
    const struct api_param *first = api_functions[id].params;
    struct thread *thread = thread_get();
    uint64_t table, entry;
    if (!thread || first->type != TYPE_HANDLE || first->form != FORM_VALUE ||
        !peek_number(thread, (uintptr_t)words[0], WIDTH, &table) ||
        !peek_number(thread, (uintptr_t)table, WIDTH, &entry) || (uint32_t)entry == ICD2_TAG)
        return false;
    size_t slot = 0;
    while (slot < COUNT_OF(slots) && slots[slot] != id)
        slot++;
    return slot < COUNT_OF(slots) &&
           peek_number(thread, (uintptr_t)table + slot * WIDTH, WIDTH, &entry) && !entry;
}

void shield_raise(struct shield *shield)
{
    shield->errors = os_save_errors();
    arch_fp_save_and_mask(&shield->environment);
}

void shield_lower(const struct shield *shield)
{
    arch_fp_restore(&shield->environment);
    os_restore_errors(shield->errors);
}

void own_calls_begin(struct own_calls *calls, struct library *library, enum function_id id)
{
    struct thread *thread = thread_get();
    calls->call = (struct call){.seal = nesting_seal(&calls->call),
                                .function = &api_functions[id],
                                .target = thread ? library_function(library, id) : NULL,
                                .thread = thread,
                                .depth = thread ? thread->depth : 0};
    if (thread) {
        calls->outer = thread->own_call;
        atomic_signal_fence(memory_order_seq_cst);
        thread->own_call = &calls->call;
    }
}

void own_calls_end(const struct own_calls *calls)
{
    if (calls->call.thread)
        calls->call.thread->own_call = calls->outer;
}

uint64_t library_call(struct library *library, enum function_id id, const uint64_t *words,
                      uint64_t missing)
{
    struct shield shield;
    struct own_calls calls;
    uint64_t result = missing;
    shield_raise(&shield);
    if (!driver_lacks(id, words)) {
        own_calls_begin(&calls, library, id);
        result = own_call(&calls, id, words, missing);
        own_calls_end(&calls);
    }
    shield_lower(&shield);
    return result;
}

static bool query(struct library *library, enum function_id id, uint64_t object, uint64_t detail,
                  uint32_t name, struct answer *answer)
{
    const size_t plain_parameter_count = 5;
    uint64_t words[] = {object,
                        detail,
                        name,
                        answer->size,
                        WORD_OF(answer->bytes),
                        answer->bytes ? 0 : WORD_OF(&answer->size)};
    bool has_detail = api_functions[id].param_count > plain_parameter_count;
    if (!has_detail)
        words[1] = object;
    return library_call(library, id, words + !has_detail, UINT32_MAX) == 0;
}

struct answer library_ask(struct library *library, enum function_id id, uint64_t object,
                          uint64_t detail, uint32_t name)
{
    struct answer answer = {0};
    if (query(library, id, object, detail, name, &answer) && answer.size > 0 &&
        answer.size <= TRACE_MAX_CONTENT_SIZE && (answer.bytes = os_allocate(answer.size + 1)) &&
        query(library, id, object, detail, name, &answer))
        return answer;
    answer_free(answer);
    return (struct answer){0};
}

void answer_free(struct answer answer)
{
    if (answer.bytes)
        os_free(answer.bytes, answer.size + 1);
}
