/* A trace boiled down to what a comparison needs, in about 30 bytes a call. */
#ifndef DECODER_DIFF_DIGEST_H
#define DECODER_DIFF_DIGEST_H

#include "decoder/diff/data.h"
#include "decoder/diff/meaning.h"
#include "decoder/diff/surroundings.h"
#include "decoder/model/ending.h"
#include "decoder/output/fp.h"

#define NONE UINT32_MAX

/* What the calls of a loop have in common, stored once. It is compared as bytes. */
struct form {
    uint64_t site;
    uint64_t control_before, control_after;
    struct position_sets sets;
    uint32_t key;
    uint32_t mention_count;
    int32_t status;
    uint32_t fault; /* a hash of what stopped a call that did not return */
    uint8_t outcome;
    uint8_t raised;  /* the exceptions that can kill and that this call is known to have raised */
    uint8_t flagged; /* those whose flag was set after it, whoever raised them */
    uint8_t form_flags;
};

enum form_flag {
    FORM_ASKS_DEVICE = 1 << 0,
    FORM_IN_CALLBACK = 1 << 1,
    FORM_ASKS_SIZE = 1 << 2, /* a query without room for the answer */
    FORM_GIVES_OBJECTS = 1 << 3,
};

/* A call or callback. Steps are numbered in the order of their ends. */
struct step {
    const struct form *form;
    uint32_t words; /* where its values start; its mentions follow them */
    uint32_t next;  /* in its strand */
};

/* A mention's word holds its position above the object's number. */
enum { OBJECT_BITS = 27 };

static inline uint32_t mentioned_object(uint32_t word)
{
    return word & ((1U << OBJECT_BITS) - 1);
}

static inline unsigned mentioned_position(uint32_t word)
{
    return word >> OBJECT_BITS;
}

struct object {
    uint32_t description; /* a hash of the inputs that created it; 0 for one that was not created */
    uint32_t partner;     /* the other trace's object, or NONE */
    struct handle handle;
};

/* Calls whose order the program decides: a thread's, or one callback with the calls inside it. */
struct strand {
    uint32_t first, last, count;
    bool is_callback;
    uint64_t keys;   /* a hash of the keys in order */
    uint64_t inputs; /* the same of the inputs */
    uint64_t calls;  /* a sum of hashes of the calls' whole meanings, so in any order */
};

struct crash {
    uint32_t step; /* the call that it stopped */
    struct note *fault;
    const struct module *module;
};

struct digest {
    struct trace *trace;
    enum trace_arch arch;
    uint64_t call_count;
    VECTOR(struct step) steps;
    VECTOR(uint32_t) words;
    VECTOR(struct object) objects;
    VECTOR(struct strand) strands;
    VECTOR(struct crash) crashes; /* those that stopped a call, by rising step */
    struct ending ending;
    /* Steps before the first and from the second on are whole; NONE in a trace without gaps. */
    uint32_t gap_start, gap_end;
    struct surroundings surroundings;
    struct data data;
    struct known_form *forms;
};

/* Reads the trace to its end, and owns it from then on. False, with a message, if it is too long.
 */
bool digest_read(struct digest *digest, struct trace *trace);
void digest_free(struct digest *digest);

/* A hash of the step's inputs, in which an object stands for the way it was created. */
uint32_t step_inputs(const struct digest *digest, const struct step *step);

static inline const uint32_t *step_mentions(const struct digest *digest, const struct step *step)
{
    const uint32_t *word = digest->words.items + step->words;
    for (uint32_t valued = step->form->sets.valued; valued; valued &= valued - 1)
        word++;
    return word;
}

/* Whether the program was stopped before it could make the rest of its calls. */
static inline bool digest_was_cut_short(const struct digest *digest)
{
    const struct ending *ending = &digest->ending;
    if (ending->how == ENDED_BY_EXIT)
        return ending->status &&
               (ending->unfinished.count || ending->fault.note || ending->exit.call);
    return ending->how != ENDED_UNKNOWN || ending->unfinished.count;
}

/* The fault that stopped this step, or NULL. */
const struct crash *digest_crash(const struct digest *digest, uint32_t step);

#endif
