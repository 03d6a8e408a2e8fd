#include "shim/session.h"

#include <stdio.h>

#include "shim/annotations.h"
#include "shim/entry/library.h"
#include "shim/entry/plan.h"
#include "shim/record/blob.h"
#include "shim/record/file.h"
#include "shim/record/note.h"
#include "shim/record/process.h"
#include "shim/record/stream.h"
#include "shim/settings.h"

struct session session;

/* These outlive a fork, so that the child's values differ from its parent's. */
static atomic_uint last_epoch;
static uint32_t last_generation;

static struct {
    uint32_t process_id;
    const char *first_function;
    char trace[OS_PATH_SIZE];
} parent;

__attribute__((constructor)) void session_prepare(void)
{
    static atomic_bool prepared;
    if (!atomic_exchange(&prepared, true)) {
        settings_capture();
        os_prepare();
        /* Before the program's own fork handlers, so that those may call OpenCL. */
        os_watch_forks();
    }
}

static void note_fork(void)
{
    NOTE_WRITE(forked, [FIELD_forked_parent_pid] = field_number(parent.process_id),
               [FIELD_forked_parent_trace] = field_text(parent.trace),
               [FIELD_forked_first_function] = field_text(parent.first_function));
}

static void open_trace(void *first_function)
{
    bool is_fork = last_generation != 0;
    session_prepare();
    if (!is_fork) {
        settings_parse();
        plans_build();
    }
    session.generation = ++last_generation;
    session.process_id = os_process_id();
    streams_forget();
    blobs_forget();
    libraries_forget();
    file_create();
    session_drop_caches();

    process_describe();
    if (is_fork)
        note_fork();
    annotations_start();
    parent.process_id = session.process_id;
    parent.first_function = ((const struct api_function *)first_function)->name;
    snprintf(parent.trace, sizeof parent.trace, "%s", file_path());
}

void session_start(const struct api_function *first_function)
{
    static _Alignas(16) char stack[OS_ASIDE_STACK_SIZE];
    if (session_is_started())
        return;
    if (atomic_exchange(&session.starting, true)) {
        while (!session_is_started())
            os_yield();
        return;
    }
    os_run_aside(open_trace, (void *)first_function, stack + sizeof stack);
    /* Others no longer wait for this thread, so it may now take the dynamic linker's lock. */
    os_watch_start();
}

void session_drop_caches(void)
{
    session.epoch = ++last_epoch;
}
