#include "shim/os/posix/dl_error.h"

#include <dlfcn.h>
#include <stdio.h>

#include "shim/os/posix/linker.h"
#include "shim/record/note.h"
#include "shim/thread.h"

const char *dl_error_hold(void)
{
    struct thread *thread = thread_get();
    if (!thread)
        return NULL;
    int saved_errno = errno;
    const char *text = NEXT(dlerror)();
    if (text) {
        snprintf(thread->os.dl_error, sizeof thread->os.dl_error, "%s", text);
        thread->os.holds_dl_error = true;
    }
    errno = saved_errno;
    return thread->os.holds_dl_error ? thread->os.dl_error : NULL;
}

void dl_error_discard_own(void)
{
    NEXT(dlerror)();
}

void os_load_ended(struct thread *thread)
{
    thread->is_loading = false;
    NOTE_WRITE(load_end, [FIELD_load_end_name] = field_text(thread->os.loading),
               [FIELD_load_end_error] = field_text(dl_error_hold()));
}

/* The dlopen hook cannot see its result, so a load ends at the thread's next event. */
static struct thread *thread_after_load(void)
{
    struct thread *thread = os_current_thread();
    if (thread && thread->is_loading)
        os_load_ended(thread);
    return thread;
}

void dl_error_forget(void)
{
    struct thread *thread = thread_after_load();
    if (thread)
        thread->os.holds_dl_error = false;
}

void dl_error_set_undefined(const char *module, const char *symbol)
{
    struct thread *thread = thread_get();
    if (!thread)
        return;
    dl_error_discard_own();
    snprintf(thread->os.dl_error, sizeof thread->os.dl_error, "%s: undefined symbol: %s", module,
             symbol);
    thread->os.holds_dl_error = true;
}

OS_EXPORT char *dlerror(void)
{
    struct thread *thread = thread_after_load();
    char *text = NEXT(dlerror)();
    if (thread && thread->os.holds_dl_error) {
        thread->os.holds_dl_error = false;
        return text ? text : thread->os.dl_error;
    }
    return text;
}
