/* Gives objects their names, and finds them inside arguments' bytes. */
#ifndef DECODER_READ_HANDLES_H
#define DECODER_READ_HANDLES_H

#include "decoder/read/pool.h"
#include "decoder/read/word_map.h"

struct handle_names {
    struct word_map by_address; /* released objects stay until another takes their address */
    uint32_t counts[KIND_COUNT];
    bool may_be_stale; /* a gap may have hidden an object's creation */
    uint64_t version;  /* from 1; rises whenever an address may come to mean something else */
    VECTOR(struct handle_at) found;
};

/* Who vouches for a handle's kind. */
enum handle_source {
    /* Nobody: an object of another kind keeps its name, which shows the mistake. */
    HANDLE_FROM_PROGRAM,
    HANDLE_FROM_DRIVER,
    HANDLE_JUST_CREATED,
};

void handles_init(struct handle_names *names);
void handles_free(struct handle_names *names);
struct handle handles_add(struct handle_names *names, uint64_t address, unsigned kind);
/* Fills in `handles` of an argument whose bytes are present. */
void handles_find_in_arg(struct handle_names *names, struct pooled_call *owner, unsigned position);

static inline struct handle handles_find(const struct handle_names *names, uint64_t address)
{
    uint64_t value = word_map_get(&names->by_address, address);
    return (struct handle){(uint32_t)value, (uint32_t)(value >> 32)};
}

static inline struct handle handles_name(struct handle_names *names, uint64_t address,
                                         unsigned kind, enum handle_source source)
{
    if (!address)
        return (struct handle){kind, 0};
    struct handle known = handles_find(names, address);
    bool kind_will_do =
        known.kind == kind || (source == HANDLE_FROM_PROGRAM && !names->may_be_stale);
    if (known.number && source != HANDLE_JUST_CREATED && kind_will_do)
        return known;
    return handles_add(names, address, kind);
}

#endif
