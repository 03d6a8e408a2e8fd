/* Backtraces through libunwind. It is loaded privately and never linked, because it exports the
 * _Unwind_ functions and would take over the program's exception handling. */
#ifndef SHIM_OS_POSIX_BACKTRACE_H
#define SHIM_OS_POSIX_BACKTRACE_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

void unwind_load(void);
/* Starts with the context's own pc, which is all there is without libunwind. Safe in a signal
 * handler and on a damaged stack. */
size_t unwind_from(const ucontext_t *context, uint64_t *frames, size_t capacity);

#endif
