/* The system's side of a probe. */
#ifndef DECODER_DOCTOR_CHILD_H
#define DECODER_DOCTOR_CHILD_H

#include "decoder/doctor/probe.h"

/* Runs probe_serve in a new process, which is killed once its report has not grown for `limit_ms`.
 * Ends the tool with status 2 if no process can be started. */
struct child child_probe(enum probe_kind kind, const char *library, uint64_t limit_ms);
/* The same for a command, whose standard output is the report. `arguments` ends with NULL. */
struct child child_command(const char *const *arguments, uint64_t limit_ms);

#define CHILD_HUNG_FORMAT "hung (no answer for %g s)"
/* Closes the file, and gives its last `most` bytes for free(). */
char *child_take_text(int file, size_t most, size_t *size);

/* The rest is for the child. NULL and the reason if the library cannot be loaded. */
void *child_load(const char *library, const char **error);
void *child_symbol(void *library, const char *name);
const char *child_library_path(void *library);
/* Invalid, zero-divide and overflow, as Free Pascal does. False if this processor cannot trap. */
bool child_unmask_fp(void);

#endif
