/* Names code addresses from this machine's files. A file is used only if it is the build that was
 * traced, and nothing is fetched from the network. */
#ifndef DECODER_SYMBOLS_SYMBOLS_H
#define DECODER_SYMBOLS_SYMBOLS_H

#include "decoder/read/trace.h"

enum address_kind {
    ADDRESS_EXACT,  /* a faulting pc, or a function pointer */
    ADDRESS_RETURN, /* a call site, or an outer frame: it stands for the call just before it */
};

/* The texts come from files that the trace names, so they need escaping like the trace's own. */
struct symbol {
    const struct module *module; /* NULL outside every module */
    uint64_t offset;             /* the address in the module's file; without one, the address */
    const char *function;        /* demangled; NULL if unknown */
    uint64_t function_offset;
    const char *file; /* NULL without line information */
    unsigned line;
};

struct symbols;

/* Cheap: files are opened on first use. Close it before the trace. */
struct symbols *symbols_open(const struct trace *trace);
void symbols_close(struct symbols *symbols);

/* Looks in the module last seen at this address. Never NULL; cached until symbols_close. */
const struct symbol *symbols_find(struct symbols *symbols, uint64_t address,
                                  enum address_kind kind);

#endif
