/* What one pass over a trace tells about the run as a whole. */
#ifndef DECODER_MODEL_OVERVIEW_H
#define DECODER_MODEL_OVERVIEW_H

#include "decoder/model/ending.h"
#include "decoder/model/installation.h"
#include "decoder/symbols/symbols.h"

struct overview {
    const struct trace *trace;
    struct symbols *symbols;
    struct note *process; /* with empty fields if the trace has lost it */
    struct installation installation;
    struct ending ending;
    uint64_t calls, errors, callbacks, faults;
    uint64_t threads; /* that made calls or ran callbacks */
    uint64_t duration_ns;
    uint64_t file_size;
    uint64_t first_fp;
    VECTOR(struct gap) gaps; /* summed by cause */
    VECTOR(char *) untraced; /* functions; the first few hundred */
};

/* "x86-64" */
const char *arch_name(enum trace_arch arch);

/* Reads the trace to its end. Free the overview before trace_close. */
void overview_read(struct overview *overview, struct trace *trace);
void overview_free(struct overview *overview);

#endif
