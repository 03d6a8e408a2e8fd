/* A trace as a straight-line program for one thread: steps that set and use variables. `replay`
 * carries it out and `repro` writes it as C, so every decision that both need is made here. */
#ifndef DECODER_REPLAY_PLAN_H
#define DECODER_REPLAY_PLAN_H

#include "decoder/output/value.h"
#include "decoder/read/trace.h"
#include "decoder/replay/failure.h"
#include "decoder/replay/origin.h"
#include "decoder/support/memory.h"

enum variable_kind {
    VARIABLE_HANDLE,   /* `of` is its kind */
    VARIABLE_FUNCTION, /* `of` is the extension function that it points to */
    VARIABLE_LENT_EVENT,
    VARIABLE_HOST,
    VARIABLE_MAPPED,
    VARIABLE_SHARED,
    VARIABLE_PITCH,
    VARIABLE_SYNC_POINT,
    VARIABLE_KIND_COUNT,
};

struct variable {
    uint16_t kind, of;
    uint32_t number;     /* in its name */
    uint32_t defined_by; /* a step */
};

enum term_kind {
    TERM_NUMBER, /* `type` is a value_kind, which with `group` says how to name it */
    TERM_NULL,
    TERM_WILD,     /* a pointer to nothing, as the program's was */
    TERM_VARIABLE, /* plus `number` */
    TERM_TEXT,     /* `size` bytes and a NUL */
    TERM_SOURCE,   /* the same, of a program */
    TERM_BYTES,
    TERM_LIST,         /* points to the next `size` terms, as elements of the api_type `type` */
    TERM_STRUCT,       /* the same, as the members of `group` */
    TERM_POINTER_SIZE, /* of a handle of the kind `group` */
    TERM_IDLE_CALLBACK,
    TERM_FREEING_CALLBACK, /* a destructor callback that frees its user data */
    TERM_STATUS,           /* errcode_ret */
    TERM_OUTPUT,           /* sets `variable`, unless that is 0 */
    TERM_ANSWER,           /* plan.answer_size bytes of room; `size` TERM_ANSWERED follow */
    TERM_ANSWERED,         /* the handle at position `number` of the answer sets `variable` */
    TERM_ANSWER_SIZE,
};

struct term {
    uint8_t kind, type;
    uint16_t group;
    union {
        uint32_t variable, size;
    };
    union {
        uint64_t number;
        const uint8_t *bytes;
    };
};

enum step_kind {
    STEP_NONE,
    STEP_CALL,     /* a term for each parameter, each followed by its parts */
    STEP_ALLOCATE, /* a size */
    STEP_FREE,     /* a pointer */
    /* The members of a struct region. */
    STEP_LOAD,
    STEP_ZERO,
    STEP_CHECK,
};

struct plan_step {
    uint8_t kind;
    bool has_status : 1;      /* to compare */
    bool expects_pointer : 1; /* it has no status, and its result was not NULL */
    bool is_query : 1;        /* so its status depends on the platform */
    bool is_unreturned : 1;
    bool is_attendant : 1; /* no cause of anything: it belongs wherever what it needs is kept */
    bool changes_fp : 1;
    uint16_t function;
    int32_t status;
    uint32_t result, callee; /* variables */
    uint32_t first_term, term_count;
    uint32_t first_need, need_count; /* earlier steps, besides those that set its variables */
    uint64_t call;                   /* its index in the trace; 0 for a call that the plan adds */
    uint64_t position;
    union {
        uint64_t fp;   /* the control state to call with */
        uint64_t hash; /* of the blob to load, or the data to find */
    };
};

/* What the plan leaves out or changes. */
struct limitation {
    const char *what;
    const char *function; /* of the first call affected; NULL where none is */
    uint64_t first_call, count;
};

typedef VECTOR(uint32_t) step_list;

/* Steps and variables are numbered from 1. */
struct plan {
    struct trace *trace;
    struct origin origin;
    VECTOR(struct variable) variables;
    VECTOR(struct plan_step) steps;
    VECTOR(struct term) terms;
    step_list needs;
    step_list order;
    VECTOR(uint8_t *) copies;
    VECTOR(struct limitation) limitations;
    size_t answer_size;
    uint64_t longest_call_ns;
    uint64_t read_backs; /* in the trace; not all become steps */
    struct failure failure;
    bool crashed_outside; /* in the program's own code */
};

/* Reads the whole trace, which stays open for its data. False, having said why, if it cannot. */
bool plan_read(struct plan *plan, const char *path);
void plan_free(struct plan *plan);

static inline const struct term *step_terms(const struct plan *plan, const struct plan_step *step)
{
    return plan->terms.items + step->first_term;
}

/* Past this term and its parts. */
static inline const struct term *term_next(const struct term *term)
{
    bool has_parts =
        term->kind == TERM_LIST || term->kind == TERM_STRUCT || term->kind == TERM_ANSWER;
    return term + 1 + (has_parts ? term->size : 0);
}

/* Of a build, compilation or link that got as far as the compiler. */
bool status_comes_with_log(int32_t status);

size_t plan_count(const struct plan *plan, const step_list *steps, enum step_kind kind);
/* The failed call that most likely stands for what went wrong, or 0. */
uint32_t plan_first_error(const struct plan *plan, const step_list *steps);
/* A line for each thing that is left out or changed, after `prefix`. */
void write_limitations(struct writer *out, const struct plan *plan, const char *prefix);

#endif
