/* Keeps ThreadSanitizer and Valgrind from blaming the program for what the shim does. */
#ifndef SHIM_OS_POSIX_CHECKERS_H
#define SHIM_OS_POSIX_CHECKERS_H

#include <stdbool.h>

/* Valgrind complains of the usual ways to try an address. */
extern bool is_under_valgrind;

void checkers_prepare(void);

#endif
