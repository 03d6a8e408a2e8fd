/* Notes each DLL of the process, without taking the loader lock. */
#ifndef SHIM_OS_WINDOWS_MODULES_H
#define SHIM_OS_WINDOWS_MODULES_H

void modules_watch(void);
/* Cheap unless a DLL has been loaded since the last time. */
void modules_refresh(void);

#endif
