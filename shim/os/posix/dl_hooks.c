/* Follows the program through dlopen and dlsym. The exports are in assembly: each asks a route_
 * function here where to jump, with its own arguments, which the route may change. */
#include <dlfcn.h>
#include <stdio.h>

#include "shim/entry/binding.h"
#include "shim/entry/library.h"
#include "shim/entry/nesting.h"
#include "shim/entry/wrappers.h"
#include "shim/os/posix/dl_error.h"
#include "shim/os/posix/failed_lookups.h"
#include "shim/os/posix/linker.h"
#include "shim/os/posix/resolve.h"
#include "shim/record/note.h"
#include "shim/session.h"

enum { HANDLE, SYMBOL, VERSION };
enum { FILE_NAME, MODE };

static uintptr_t first_argument(uintptr_t argument)
{
    return argument;
}

static api_entry answer_with(uintptr_t *arguments, api_entry result)
{
    arguments[0] = (uintptr_t)result;
    return (api_entry)first_argument;
}

/* The shim's export would answer a probe for a function that the program's loader lacks. */
static api_entry answer_global_lookup(uintptr_t *arguments, const struct api_function *function,
                                      uintptr_t scope)
{
    api_entry real = resolve_in_scope(function->name, scope);
    dl_error_forget();
    dl_error_discard_own();
    lookup_ended(function, !real);
    if (!real) {
        dl_error_set_undefined(elf_module_name(scope), function->name);
        return answer_with(arguments, NULL);
    }
    bool is_linked = real == elf_find_in_startup_modules(function->name);
    return answer_with(arguments, is_linked ? wrappers[function->id]
                                            : binding_wrap(function, real, BINDING_PLAIN));
}

static bool is_loader_asking_driver(uintptr_t caller, api_entry found, uintptr_t stack)
{
    return os_module_function(caller, "clGetPlatformIDs") &&
           (os_module_function((uintptr_t)found, "clIcdGetPlatformIDsKHR") ||
            nesting_thread_in_driver(stack));
}

/* NULL leaves the lookup to the C library. */
static api_entry redirect(uintptr_t *arguments, uintptr_t caller, bool has_version)
{
    void *handle = (void *)arguments[HANDLE];
    const char *name = (const char *)arguments[SYMBOL];
    dl_error_forget();
    const struct api_function *function =
        name[0] == 'c' && name[1] == 'l' ? wrapped_function(name) : NULL;
    if (!function)
        return NULL;

    bool is_scope = handle == RTLD_DEFAULT || handle == RTLD_NEXT;
    /* Another interposer is looking for the function after its own. */
    if (is_scope && os_module_function(caller, name))
        return NULL;
    if (is_scope && !has_version)
        return api_is_exported(function) ? answer_global_lookup(arguments, function, caller) : NULL;

    handle = is_scope ? RTLD_NEXT : handle;
    api_entry found =
        (api_entry)(has_version ? NEXT(dlvsym)(handle, name, (const char *)arguments[VERSION])
                                : NEXT(dlsym)(handle, name));
    if (found == wrappers[function->id])
        return answer_global_lookup(arguments, function, 0);
    if (!os_module_function(caller, "clGetPlatformIDs"))
        lookup_ended(function, !found);
    if (!found || !os_module_function((uintptr_t)found, "clGetPlatformIDs") ||
        is_loader_asking_driver(caller, found, (uintptr_t)arguments))
        return NULL;
    if (found == elf_find_in_startup_modules(name) && api_is_exported(function))
        return answer_with(arguments, wrappers[function->id]);
    return answer_with(arguments, binding_wrap(function, found, BINDING_PLAIN));
}

api_entry route_dlsym(uintptr_t *arguments, uintptr_t caller)
{
    api_entry route = redirect(arguments, caller, false);
    return route ? route : (api_entry)NEXT(dlsym);
}

api_entry route_dlvsym(uintptr_t *arguments, uintptr_t caller)
{
    api_entry route = redirect(arguments, caller, true);
    return route ? route : (api_entry)NEXT(dlvsym);
}

api_entry route_dlopen(uintptr_t *arguments, uintptr_t caller)
{
    const char *name = (const char *)arguments[FILE_NAME];
    elf_mark_startup_modules();
    dl_error_forget();
    if (arguments[MODE] & RTLD_GLOBAL)
        resolve_expect_global_modules();
    struct thread *thread = name ? nesting_thread_in_driver((uintptr_t)arguments) : NULL;
    if (thread && thread->depth && !(arguments[MODE] & RTLD_NOLOAD)) {
        snprintf(thread->os.loading, sizeof thread->os.loading, "%s", name);
        NOTE_WRITE(load_start, [FIELD_load_start_name] = field_text(name),
                   [FIELD_load_start_caller] = field_number(caller));
        thread->is_loading = true;
    }
    return (api_entry)NEXT(dlopen);
}

OS_EXPORT int dlclose(void *handle)
{
    dl_error_forget();
    /* A driver that the loader rejects is gone before the next look at the modules. */
    if (nesting_thread_in_driver((uintptr_t)&handle))
        os_watch_refresh();
    int result = NEXT(dlclose)(handle);
    if (session_is_started())
        libraries_check();
    return result;
}
