/* Places in code, and backtraces. The tracer's own frames are left out. */
#ifndef DECODER_OUTPUT_LOCATION_H
#define DECODER_OUTPUT_LOCATION_H

#include "decoder/output/json.h"
#include "decoder/symbols/symbols.h"

/* What follows the last slash or backslash. */
const char *base_name(const char *path);

/* Where the call was made; for a callback, the program's function. */
const struct symbol *symbol_of_site(struct symbols *symbols, const struct call *call);

/* "main (twin.c:80) in twin+0x1234", with as much as is known. */
void write_location(struct writer *out, const struct symbol *symbol);
/* "module" and "offset", and "function", "file" and "line" where known, in the open object. */
void json_location_members(struct json *json, const struct symbol *symbol);
void json_location(struct json *json, const char *key, const struct symbol *symbol);

struct backtrace {
    size_t depth;
    const struct symbol *frames[TRACE_MAX_FRAMES];
};

void backtrace_of_call(struct backtrace *backtrace, struct symbols *symbols,
                       const struct call *call);
void backtrace_of_note(struct backtrace *backtrace, struct symbols *symbols,
                       const struct note *note, unsigned field);

/* A line a frame. Unless `whole`, a long one keeps only the frames that say most. */
void write_backtrace(struct writer *out, const struct backtrace *backtrace, size_t indent,
                     bool whole);
void json_backtrace(struct json *json, const char *key, const struct backtrace *backtrace);

#endif
