#ifndef SHIM_OS_POSIX_MESSAGES_H
#define SHIM_OS_POSIX_MESSAGES_H

/* Silences os_message if stderr is closed: the next file that the program opens gets its number. */
void messages_prepare(void);

#endif
