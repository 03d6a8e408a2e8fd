/* The libraries that the program's calls go to, and the shim's own calls into them. */
#ifndef SHIM_ENTRY_LIBRARY_H
#define SHIM_ENTRY_LIBRARY_H

#include "shim/arch/arch.h"
#include "shim/entry/call.h"

struct library;

/* Notes the library behind the call's target, the first time. */
void library_register(const struct call *call);
/* Takes a layer's table of the functions below it. */
void library_set_layer_function(enum function_id id, api_entry entry);
/* Called after a module may have been unloaded. */
void libraries_check(void);
void libraries_forget(void);

/* The one that the call went to. For an extension function, a callback or NULL: the first that
 * the program used. NULL if there is none. */
struct library *library_of(const struct call *call);
api_entry library_function(struct library *library, enum function_id id);

/* Makes a call of the shim's own: unrecorded, with FP exceptions masked, and leaving the FP state
 * and errno as they were. A function that the library or the driver lacks gives `missing`. */
uint64_t library_call(struct library *library, enum function_id id, const uint64_t *words,
                      uint64_t missing);

/* Saving that state costs more than a query, so many calls can share one shield. */
struct shield {
    struct os_errors errors;
    struct arch_fp_environment environment;
};

void shield_raise(struct shield *shield);
void shield_lower(const struct shield *shield);

/* Calls of the shim's own to one function, in a row, while a shield is raised. */
struct own_calls {
    struct call call;
    struct call *outer;
};

void own_calls_begin(struct own_calls *calls, struct library *library, enum function_id id);
void own_calls_end(const struct own_calls *calls);

static inline uint64_t own_call(const struct own_calls *calls, enum function_id id,
                                const uint64_t *words, uint64_t missing)
{
    return calls->call.target ? api_invokers[id](calls->call.target, words) : missing;
}

/* Followed by a NUL; NULL and 0 if the query failed. */
struct answer {
    void *bytes;
    size_t size;
};

/* Makes a clGet*Info query of any size. `detail` is for those that also take a device or index. */
struct answer library_ask(struct library *library, enum function_id id, uint64_t object,
                          uint64_t detail, uint32_t name);
void answer_free(struct answer answer);

static inline int32_t library_status(struct library *library, enum function_id id,
                                     const uint64_t *words)
{
    return (int32_t)library_call(library, id, words, UINT32_MAX);
}

/* For a function that returns a status: LIBRARY_STATUS(library, clFlush, queue) */
#define LIBRARY_STATUS(library, name, ...) \
    library_status(library, FN_##name, (const uint64_t[]){__VA_ARGS__})
/* The same between own_calls_begin, for that function, and own_calls_end. */
#define OWN_CALL_STATUS(calls, name, ...) \
    ((int32_t)own_call(calls, FN_##name, (const uint64_t[]){__VA_ARGS__}, UINT32_MAX))
#define WORD_OF(pointer) ((uint64_t)(uintptr_t)(pointer))

#endif
