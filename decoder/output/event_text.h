/* Notes and gaps in words. A new kind of note needs no code here: its layout is enough. */
#ifndef DECODER_OUTPUT_EVENT_TEXT_H
#define DECODER_OUTPUT_EVENT_TEXT_H

#include "decoder/output/location.h"

/* Steps through a `texts` field. `*cursor` starts at 0; NULL past the last. */
const char *field_next_text(const struct field *texts, size_t *cursor);

/* "call 1, clGetPlatformIDs" or "callback 2, event_notify" */
void write_call_reference(struct writer *out, const struct call *call);
/* " inside call 1, clGetPlatformIDs", or nothing for NULL. */
void write_inside(struct writer *out, const struct call *call);
/* "SIGFPE FPE_FLTINV (invalid floating-point operation)", "SIGSEGV ... at address 0x8" */
void write_fault_signal(struct writer *out, const struct note *fault);
/* "untraced: function="clFoo", reason="..."", without backtraces and empty fields. */
void write_note(struct writer *out, const struct note *note, struct symbols *symbols,
                enum trace_arch arch, size_t limit);
/* "12 calls are missing: the file is damaged" */
void write_gap(struct writer *out, struct gap gap);

#endif
