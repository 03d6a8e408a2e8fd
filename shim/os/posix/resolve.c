#include "shim/os/posix/resolve.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "shim/entry/call.h"
#include "shim/os/posix/dl_error.h"
#include "shim/os/posix/linker.h"
#include "shim/record/note.h"

enum { LOOKUP_ERROR_STATUS = 127 };

static atomic_bool has_later_global_modules;

void resolve_expect_global_modules(void)
{
    has_later_global_modules = true;
}

/* Only the dynamic linker knows which those are. It is asked as a last resort, since it waits for
 * any running constructor, and that may be waiting for this thread. */
static api_entry find_in_later_global_modules(const char *name)
{
    int saved_errno = errno;
    dl_error_hold();
    api_entry entry = (api_entry)NEXT(dlsym)(RTLD_NEXT, name);
    dl_error_discard_own();
    errno = saved_errno;
    return entry;
}

api_entry resolve_in_scope(const char *name, uintptr_t site)
{
    api_entry entry = elf_find_in_startup_modules(name);
    if (entry)
        return entry;
    api_entry local = elf_find_in_dependencies(site, name);
    if (has_later_global_modules && (!local || elf_find_rival(local, name)))
        entry = find_in_later_global_modules(name);
    return entry ? entry : local;
}

api_entry os_resolve(const char *name, uintptr_t site)
{
    api_entry entry = resolve_in_scope(name, site);
    if (entry || resolve_in_scope("clGetPlatformIDs", site))
        return entry;
    /* After a tail call, or through a function pointer, the site is not the module that linked. */
    if (elf_find_in_first_loader("clGetPlatformIDs"))
        return elf_find_in_first_loader(name);
    return elf_find_in_latest_module(name);
}

api_entry os_resolve_for_loader(const char *name, uintptr_t loader, bool is_passing_on)
{
    api_entry entry = is_passing_on ? NULL : os_module_function(loader, name);
    return entry ? entry : elf_find_in_latest_module(name);
}

void os_missing_function(const struct call *call)
{
    api_entry loader = os_resolve("clGetPlatformIDs", call->site);
    NOTE_WRITE(
        missing_function, [FIELD_missing_function_function] = field_text(call->function->name),
        [FIELD_missing_function_library] =
            field_text(loader ? elf_module_name((uintptr_t)loader) : NULL));
    dprintf(STDERR_FILENO, "%s: symbol lookup error: %s: undefined symbol: %s\n",
            program_invocation_name, elf_module_name(call->site), call->function->name);
    NEXT(_exit)(LOOKUP_ERROR_STATUS);
}
