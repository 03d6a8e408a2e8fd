/* Reads traces back, for tests to compare. */
#ifndef TESTS_UNIT_SUPPORT_READING_H
#define TESTS_UNIT_SUPPORT_READING_H

#include "decoder/read/trace.h"

#define TRACE_FILE "test.cltrace"

/* The events up to the end or the next EVENT_IDLE, in short: `+clFinish -clFinish note:fault
 * gap:damaged:2 idle`. A call that did not return has its outcome, as in `-clFinish:abandoned`,
 * and an event of a thread after the first has `@2`. Valid until the next use. */
const char *outline(struct trace *trace);
/* Of TRACE_FILE; "refused" if it does not open. */
const char *outline_of_file(void);
/* What that wrote on stderr. */
const char *last_warnings(void);

struct trace *open_test_trace(void);
struct call *next_ended_call(struct trace *trace);

/* For free(). */
uint8_t *load_test_file(size_t *size);
void save_test_file(const void *bytes, size_t size);

#endif
