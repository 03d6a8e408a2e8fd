#include "decoder/replay/builder.h"

#include "cltrace/hash.h"

uint64_t builder_next_position(struct builder *builder)
{
    return ++builder->position;
}

uint32_t builder_add_variable(struct builder *builder, enum variable_kind kind, unsigned of)
{
    *VECTOR_PUSH(builder->known) = (struct known){.image.element_size = 1};
    *VECTOR_PUSH(builder->plan->variables) = (struct variable){
        .kind = (uint16_t)kind, .of = (uint16_t)of, .number = ++builder->name_counts[kind]};
    return (uint32_t)builder->plan->variables.count - 1;
}

static uint64_t key_of(struct handle handle)
{
    return (uint64_t)handle.kind << 32 | handle.number;
}

uint32_t builder_variable_of(struct builder *builder, struct handle handle)
{
    uint32_t variable = (uint32_t)word_map_get(&builder->handles, key_of(handle));
    if (!variable && handle.number) {
        variable = builder_add_variable(builder, VARIABLE_HANDLE, handle.kind);
        builder->plan->variables.items[variable].number = handle.number;
        word_map_set(&builder->handles, key_of(handle), variable);
    }
    return variable;
}

uint32_t builder_defined(struct builder *builder, struct handle handle)
{
    uint32_t variable = (uint32_t)word_map_get(&builder->handles, key_of(handle));
    return builder->plan->variables.items[variable].defined_by ? variable : 0;
}

bool builder_is_of_kind(const struct builder *builder, uint32_t variable, enum handle_kind kind)
{
    const struct variable *named = &builder->plan->variables.items[variable];
    if (named->kind == VARIABLE_LENT_EVENT)
        return kind == KIND_event;
    return named->kind == VARIABLE_HANDLE && named->of == kind;
}

uint32_t builder_add_term(struct builder *builder, struct term term)
{
    if (builder->plan->terms.count == UINT32_MAX)
        out_of_memory();
    *VECTOR_PUSH(builder->plan->terms) = term;
    return (uint32_t)builder->plan->terms.count - 1;
}

struct term builder_bytes(struct builder *builder, enum term_kind kind, const uint8_t *bytes,
                          size_t size)
{
    /* With the size in the key, a copy that is found is never shorter than these bytes. */
    uint64_t key = (uint64_t)size << 32 | trace_checksum(bytes, size);
    uint8_t *copy = (uint8_t *)(uintptr_t)word_map_get(&builder->copies, key);
    if (!copy || memcmp(copy, bytes, size) != 0) {
        copy = duplicate(bytes, size);
        *VECTOR_PUSH(builder->plan->copies) = copy;
        word_map_set(&builder->copies, key, (uintptr_t)copy);
    }
    return (struct term){.kind = (uint8_t)kind, .size = (uint32_t)size, .bytes = copy};
}

void builder_need(struct builder *builder, uint32_t step)
{
    if (builder->plan->needs.count == UINT32_MAX)
        out_of_memory();
    if (step)
        *VECTOR_PUSH(builder->plan->needs) = step;
}

static void define(struct builder *builder, uint32_t variable, uint32_t step)
{
    if (variable) {
        builder->plan->variables.items[variable].defined_by = step;
        known(builder, variable)->references = 1;
    }
}

uint32_t builder_add_step(struct builder *builder, struct plan_step step)
{
    struct plan *plan = builder->plan;
    uint32_t id = (uint32_t)plan->steps.count;
    step.first_term = builder->claimed_terms;
    step.first_need = builder->claimed_needs;
    builder->claimed_terms = (uint32_t)plan->terms.count;
    builder->claimed_needs = (uint32_t)plan->needs.count;
    step.term_count = builder->claimed_terms - step.first_term;
    step.need_count = builder->claimed_needs - step.first_need;
    *VECTOR_PUSH(plan->steps) = step;

    define(builder, step.result, id);
    for (uint32_t i = 0; i < step.term_count; i++) {
        const struct term *term = step_terms(plan, &step) + i;
        if (term->kind == TERM_OUTPUT || term->kind == TERM_ANSWERED)
            define(builder, term->variable, id);
    }
    return id;
}

uint32_t builder_add_call(struct builder *builder, enum function_id function, uint64_t position)
{
    return builder_add_step(builder, (struct plan_step){.kind = STEP_CALL,
                                                        .function = (uint16_t)function,
                                                        .position = position,
                                                        .fp = builder->fp});
}

void builder_limit(struct builder *builder, const char *what, const struct call *call)
{
    struct plan *plan = builder->plan;
    for (size_t i = 0; i < plan->limitations.count; i++) {
        if (strcmp(plan->limitations.items[i].what, what) == 0) {
            plan->limitations.items[i].count++;
            return;
        }
    }
    *VECTOR_PUSH(plan->limitations) =
        (struct limitation){what, call ? call->function->name : NULL, call ? call->index : 0, 1};
}
