/* The objects that the program created: who holds them, and what later calls need to know of
 * them. A released object stays until another takes its address, so memory follows the driver's
 * own heap and not the calls. A gap makes the model forget every object. */
#ifndef DECODER_MODEL_OBJECTS_H
#define DECODER_MODEL_OBJECTS_H

#include "decoder/model/roles.h"
#include "decoder/read/word_map.h"
#include "decoder/support/memory.h"

/* Enough of a call to speak of it later. `function` is NULL for none. */
struct call_mark {
    const struct api_function *function;
    uint64_t index;
    uint64_t site;
    uint32_t thread;
};

static inline struct call_mark mark_of(const struct call *call)
{
    return (struct call_mark){call->function, call->index, call->site, call->thread};
}

/* Follow it with object_at, since the object's place may have been taken. */
struct object_link {
    struct object *object;
    struct handle handle;
};

struct kernel_arg {
    struct call_mark set;
    /* Another thread's setting, which a different value replaced before any launch used it. */
    struct call_mark overwritten;
    uint64_t digest;
    struct object_link object;
    bool is_null;
};

struct kernel_state {
    char *name; /* NULL if the program never said or asked */
    uint64_t last_launch;
    bool is_clone; /* it may have arguments that are not listed */
    VECTOR(struct kernel_arg) args;
};

/* User events that a queue or an event was held up by, as of a call. See queues.h. */
struct gate_set {
    uint64_t slots;
    uint64_t as_of;
};

struct object {
    struct handle handle;
    struct handle root;        /* the platform or device that it comes from, if known */
    struct object_link parent; /* what it was made from, and keeps alive */
    struct call_mark created, retained, released; /* the latest of each that counted */
    uint64_t retains;
    uint64_t references; /* the program's own */
    uint64_t children;
    bool holds_parent;
    bool is_lent; /* the driver handed it out again after the program's last release */
    union {
        struct {
            uint64_t size; /* 0 if unknown */
            uint64_t host; /* with CL_MEM_USE_HOST_PTR */
        } mem;
        struct {
            struct call *source;   /* its clCreateProgramWithSource, or NULL */
            uint64_t failed_build; /* the latest build's index, if it failed */
        } program;
        struct kernel_state *kernel;
        struct {
            struct gate_set gates;
            struct queue *queue; /* NULL in an event */
        } order;
    };
};

struct objects {
    struct word_map by_address;
    VECTOR(struct object *) all; /* a forgotten one's handle is numbered 0 */
};

void objects_init(struct objects *objects);
/* Before trace_close. */
void objects_free(struct objects *objects);
void objects_enter(struct objects *objects, const struct call *call, const struct roles *roles);
void objects_end(struct objects *objects, struct call *call, const struct roles *roles);
void objects_forget(struct objects *objects);

static inline bool same_handle(struct handle a, struct handle b)
{
    return a.kind == b.kind && a.number == b.number;
}

/* These give NULL for an object whose creation was not seen. */
static inline struct object *object_at(struct object_link link)
{
    return link.object && same_handle(link.object->handle, link.handle) ? link.object : NULL;
}

static inline struct object *objects_find(const struct objects *objects, uint64_t address,
                                          struct handle handle)
{
    if (!handle.number)
        return NULL;
    return object_at((struct object_link){
        (struct object *)(uintptr_t)word_map_get(&objects->by_address, address), handle});
}

/* NULL too for an object of another kind. */
static inline struct object *object_passed(const struct objects *objects, const struct arg *arg,
                                           enum handle_kind kind)
{
    return arg->handle.kind == kind ? objects_find(objects, arg->word, arg->handle) : NULL;
}

/* The object behind arg->handles[which]. */
struct object *object_inside(const struct objects *objects, const struct call *call,
                             const struct arg *arg, size_t which);
/* The platform or device that a call's objects come from; numbered 0 if unknown. */
struct handle objects_root(const struct objects *objects, const struct call *call,
                           const struct roles *roles);
/* The object itself or the nearest one of this kind that it was made from, or NULL. */
const struct object *object_ancestor(const struct object *object, enum handle_kind kind);

#endif
