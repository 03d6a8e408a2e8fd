/* Finds a stream's context for a function and call site. */
#ifndef SHIM_RECORD_CONTEXT_H
#define SHIM_RECORD_CONTEXT_H

#include "shim/record/stream.h"

/* Its place in the index, which holds NULL if the context is new. */
HOT_INLINE struct context **context_place(struct stream *stream,
                                          const struct api_function *function, uintptr_t site)
{
    const uint32_t golden_ratio = 0x9e3779b1;
    uint32_t place = (uint32_t)(site + (uintptr_t)function) * golden_ratio >> 16;
    for (;; place++) {
        struct context **entry = &stream->context_index[place % CONTEXT_INDEX_SIZE];
        if (UNLIKELY(!*entry) || LIKELY((*entry)->site == site && (*entry)->function == function))
            return entry;
    }
}

/* Makes the context if need be, and defines it in the open block. */
struct context *context_get(struct stream *stream, const struct api_function *function,
                            uintptr_t site);

#endif
