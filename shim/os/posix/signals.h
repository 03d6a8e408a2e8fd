/* Stands in front of the program's handlers for the signals that faults raise.
 *
 * Each distinct disposition gets a kernel handler of its own, which stands for it alone. So the
 * kernel holds the only state: code that saves a handler by raw system call, and later restores or
 * chains to it, gets the behaviour that it saved. */
#ifndef SHIM_OS_POSIX_SIGNALS_H
#define SHIM_OS_POSIX_SIGNALS_H

#include <stddef.h>

/* Takes on whatever handlers are now in place, however they were set. */
void signals_adopt(void);

enum { SIGNAL_NAME_SIZE = 16 };
void signal_name(int number, char name[SIGNAL_NAME_SIZE]);

#endif
