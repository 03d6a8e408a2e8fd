#ifndef SHIM_OS_SYSTEM_H
#define SHIM_OS_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

#define OS_ID OS_LINUX
#define OS_EXPORT __attribute__((visibility("default")))
#define OS_PATH_SIZE 4096

/* This system's part of `struct thread`. */
struct os_thread {
    char *signal_stack;
    void *(*routine)(void *);
    void *argument;
    bool holds_dl_error;
    char dl_error[1024];
    char loading[1024];
};

/* Initial-exec, because the other models allocate on first use. */
extern _Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));

static inline struct thread *os_current_thread(void)
{
    return current_thread;
}

static inline bool os_exit_has_killed_other_threads(void)
{
    return false;
}

struct os_errors {
    int number;
};

static inline struct os_errors os_save_errors(void)
{
    return (struct os_errors){errno};
}

static inline void os_restore_errors(struct os_errors errors)
{
    errno = errors.number;
}

#endif
