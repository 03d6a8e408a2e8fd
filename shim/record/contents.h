/* Records what a call's pointer arguments point to, as its shapes say. */
#ifndef SHIM_RECORD_CONTENTS_H
#define SHIM_RECORD_CONTENTS_H

#include "shim/entry/call.h"
#include "shim/entry/layout.h"
#include "shim/record/peek.h"
#include "shim/record/stream.h"

/* Each takes the place to write at, and returns the end of what it wrote. */
uint8_t *content_put_large(const struct call *call, uint8_t *out, unsigned position,
                           uintptr_t address, uint64_t size);
/* For strings, lists and properties, whose size takes a walk to find. */
uint8_t *content_put_walked(const struct call *call, uint8_t *out, unsigned position);

HOT_INLINE uint8_t *content_put(const struct call *call, uint8_t *out, unsigned position,
                                uintptr_t address, uint64_t size)
{
    if (UNLIKELY(size > CONTENT_DELTA_WORDS * sizeof(uint64_t) ||
                 !peek_is_readable(call->thread, address, (size_t)size)))
        return content_put_large(call, out, position, address, size);
    *out++ = (uint8_t)(CODING_DELTA << 4 | position);
    *out++ = (uint8_t)size;
    uint64_t *last = call->context->params[position].content;
    if (LIKELY(size > 0 && size <= sizeof *last))
        return change_put(&call->stream->changes, out, last, peek_word(address, (size_t)size));
    for (size_t done = 0; done < size; done += sizeof(uint64_t), last++)
        out = change_put(&call->stream->changes, out, last,
                         peek_word(address + done, (size_t)size - done));
    return out;
}

HOT_INLINE uint64_t content_size(const struct pointer_layout *pointer, uint64_t count)
{
    /* A wild count must not wrap round to a small size. */
    return count > TRACE_MAX_CONTENT_SIZE ? count : count * pointer->unit;
}

HOT_INLINE uint8_t *contents_put_inputs(const struct call *call, const struct layout *layout,
                                        uint8_t *out)
{
    const uint64_t *words = call->words;
    LAYOUT_LOOP
    for (unsigned i = 0; i < layout->input_count; i++) {
        const struct pointer_layout *input = &layout->pointers[i];
        if (UNLIKELY(!words[input->position]))
            continue;
        if (UNLIKELY(input->unit == 0)) {
            out = content_put_walked(call, out, input->position);
            continue;
        }
        uint64_t count = input->count == API_NO_PARAM ? 1 : words[input->count];
        out = content_put(call, out, input->position, (uintptr_t)words[input->position],
                          content_size(input, count));
    }
    *out = CODING_END;
    return out + 1;
}

HOT_INLINE uint8_t *contents_put_outputs(const struct call *call, const struct layout *layout,
                                         bool succeeded, uint8_t *out)
{
    const uint64_t *words = call->words;
    LAYOUT_LOOP
    for (unsigned i = layout->input_count; i < layout->pointer_count; i++) {
        const struct pointer_layout *output = &layout->pointers[i];
        uintptr_t address = (uintptr_t)words[output->position];
        if (!address || !(succeeded || output->is_status))
            continue;
        if (address == (uintptr_t)&call->lent_count && call->lent_count == LENT_COUNT_UNSET)
            continue;
        uint64_t count = output->count == API_NO_PARAM ? 1 : words[output->count], actual;
        if (output->actual != API_NO_PARAM &&
            peek_number(call->thread, (uintptr_t)words[output->actual], output->actual_size,
                        &actual) &&
            actual < count)
            count = actual;
        out = content_put(call, out, output->position, address, content_size(output, count));
    }
    *out = CODING_END;
    return out + 1;
}

#endif
