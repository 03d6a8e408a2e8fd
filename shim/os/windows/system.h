/* Free of windows.h, whose macros would reach every file. Text is UTF-8 throughout. */
#ifndef SHIM_OS_SYSTEM_H
#define SHIM_OS_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

#define OS_ID OS_WINDOWS
#define OS_EXPORT __declspec(dllexport)
#define OS_PATH_SIZE 4096

/* This system's part of `struct thread`. */
struct os_thread {
    uintptr_t region_start, region_size; /* the memory last found readable */
    char *fault_stack;
    bool is_recording_fault;
    uintptr_t recorded_exception; /* the record of the last fault that was noted */
};

struct thread *os_current_thread(void);

/* ExitProcess does, wherever they are, before it runs the destructors of DLLs. */
bool os_exit_has_killed_other_threads(void);

struct os_errors {
    int number;
    unsigned long last_error;
};

struct os_errors os_save_errors(void);
void os_restore_errors(struct os_errors errors);

#endif
