/* The part of the object model that follows kernels' names and arguments. */
#ifndef DECODER_MODEL_KERNELS_H
#define DECODER_MODEL_KERNELS_H

#include "decoder/model/objects.h"

struct kernel_state *kernel_state_new(const struct objects *objects, const struct call *creation);
void kernel_state_free(struct kernel_state *kernel);
/* A successful call that takes a kernel. */
void kernels_observe(const struct objects *objects, const struct call *call,
                     const struct roles *roles);

/* The kernel that this call launches, or NULL. */
static inline struct object *launched_kernel(const struct objects *objects, const struct call *call,
                                             const struct roles *roles)
{
    if (roles->kernel == API_NO_PARAM || !(call->function->traits & ENQUEUES))
        return NULL;
    return object_passed(objects, &call->args[roles->kernel], KIND_kernel);
}

#endif
