#ifndef SHIM_OS_POSIX_MESSAGES_H
#define SHIM_OS_POSIX_MESSAGES_H

/* os_message writes only to the stderr that is open now. Once that is closed, its number goes to
 * the next file or socket that the program opens. */
void messages_prepare(void);

#endif
