/* Starts and refreshes everything that watches the process. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shim/os/posix/backtrace.h"
#include "shim/os/posix/exit.h"
#include "shim/os/posix/modules.h"
#include "shim/os/posix/signals.h"
#include "shim/os/posix/trace_file.h"
#include "shim/session.h"
#include "shim/settings.h"

static void in_forked_child(void)
{
    int saved_errno = errno;
    memset(&session, 0, sizeof session);
    trace_file_disown();
    modules_after_fork_in_child();
    errno = saved_errno;
}

void os_watch_forks(void)
{
    /* This also covers _Fork and raw system calls, which run no handlers. */
    if ((size_t)getpagesize() == sizeof session)
        madvise(&session, sizeof session, MADV_WIPEONFORK);
    pthread_atfork(modules_before_fork, modules_after_fork_in_parent, in_forked_child);
}

void os_watch_start(void)
{
    static atomic_bool is_started;
    if (atomic_exchange(&is_started, true))
        return;
    int saved_errno = errno;
    unwind_load();
    exit_watch();
    errno = saved_errno;
}

void os_watch_refresh(void)
{
    if (settings.signals)
        signals_adopt();
    modules_refresh();
}
