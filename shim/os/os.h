/* What the recorder needs of the operating system. Each folder here also has a `system.h` with
 *     OS_ID, OS_EXPORT, OS_PATH_SIZE, os_current_thread(), os_save_errors(), os_restore_errors()
 * Nothing here changes errno or is a cancellation point, except the file and start-up functions,
 * which are called only inside os_run_aside. */
#ifndef SHIM_OS_OS_H
#define SHIM_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cltrace/api/invoke.h"
#include "cltrace/format.h"
#include "system.h"

struct call;
struct thread;

enum { OS_PAGE_SIZE = 4096, OS_ASIDE_STACK_SIZE = 64 * 1024 };

/* Memory: zeroed, NULL on failure, and never from the program's allocator. */
void *os_allocate(size_t size);
void os_free(void *memory, size_t size);
bool os_is_readable(uintptr_t address);
/* Whether a fault in arch_touch is caught. */
extern _Atomic bool os_touch_is_guarded;

/* Runs slow work undisturbed by signals, on the given stack unless that is NULL: the program's
 * own may be small. */
void os_run_aside(void (*work)(void *), void *argument, void *stack_top);
void os_yield(void);
/* Sleeps for about as short a time as the system can. */
void os_nap(void);
uint64_t os_monotonic_ns(void);
uint64_t os_unix_ns(void);
/* Writes "cltrace: " and a line to stderr. */
void os_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The process. os_prepare takes what must be read before the program can change it. */
void os_prepare(void);
uint32_t os_process_id(void);
uint64_t os_run_id(void);
const char *os_program_name(void);
const char *os_start_directory(void);
bool os_path_is_absolute(const char *path);
void os_host_name(char *name, size_t size);
void os_system_name(char *name, size_t size);
uint32_t os_parent_id(void);
/* Each argument with its NUL. Returns the bytes written. */
size_t os_arguments(char *arguments, size_t size);
char **os_environment(void);
const char *os_variable(const char *name);

/* The trace file. */
enum claim { CLAIM_WON, CLAIM_TAKEN, CLAIM_FAILED };
/* Creates the file with this header, unless it belongs to this run or is not a trace. */
enum claim os_file_claim(const char *path, const struct trace_header *header);
enum trace_write_error os_file_write(uint64_t offset, const void *bytes, size_t size);
/* Maps bytes that have been written. */
void *os_file_map(uint64_t offset, size_t size);

/* Threads. */
uint32_t os_thread_id(void);
/* Makes it the calling thread's, and has thread_ended called when that ends. */
void os_thread_adopt(struct thread *thread);
/* Readies the calling thread for a fault on an exhausted stack. */
void os_thread_watch(struct thread *thread);
/* How deep the program's own stack is: `here`, or 0 in a handler on another stack. */
uintptr_t os_stack_position(const struct thread *thread, uintptr_t here);
size_t os_backtrace(uint64_t *frames, size_t capacity);

/* Has `session` zeroed in the child of a fork. */
void os_watch_forks(void);
/* Watching for faults, exits and modules: once a trace, then every so often. */
void os_watch_start(void);
void os_watch_refresh(void);
/* Notes the list of drivers that the loader at this address will read. */
void os_note_installed_drivers(uintptr_t loader);
/* Ends the thread's load_start note. */
void os_load_ended(struct thread *thread);

/* Modules. */
struct address_range {
    uintptr_t start, end;
};
bool os_module_range(uintptr_t address, struct address_range *range);
/* What the module at this address itself exports under the name, or NULL. */
api_entry os_module_function(uintptr_t address, const char *name);
/* What a call from `site` would reach without the shim, or NULL. */
api_entry os_resolve(const char *name, uintptr_t site);
/* The same for a call that the loader at this address makes. Where it is passing on a call of the
 * same function, it cannot mean its own. */
api_entry os_resolve_for_loader(const char *name, uintptr_t loader, bool is_passing_on);
/* Records that there is no such function, and does what the system would have done. */
void os_missing_function(const struct call *call);

static inline bool range_holds(struct address_range range, uintptr_t address)
{
    return address >= range.start && address < range.end;
}

#endif
