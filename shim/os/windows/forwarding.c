/* Finds the OpenCL.dll that this one stands in for, at the first call and so outside DllMain. */
#include <stdatomic.h>
#include <stdio.h>

#include "cltrace/settings.h"
#include "shim/entry/call.h"
#include "shim/os/windows/text.h"
#include "shim/record/note.h"

/* By this a copy of the tracer is known, wherever it is and whatever it is called. */
OS_EXPORT const char cltrace_version[] = CLTRACE_VERSION;

static HMODULE _Atomic real_library;
static atomic_bool has_searched;

static const char *system_library(char path[OS_PATH_SIZE])
{
    wchar_t wide[MAX_PATH] = L"";
    char folder[OS_PATH_SIZE / 2];
    GetSystemDirectoryW(wide, COUNT_OF(wide));
    snprintf(path, OS_PATH_SIZE, "%s\\OpenCL.dll", text_narrow(wide, folder, sizeof folder));
    return path;
}

/* The command prompt's `set` keeps quotes and trailing blanks in the value. */
static const char *chosen_library(char path[OS_PATH_SIZE])
{
    const char *name = os_variable(REAL_LIBRARY_VARIABLE);
    if (!name)
        return NULL;
    name += strspn(name, "\"" SETTING_BLANKS);
    int length = (int)strlen(name);
    while (length && strchr("\"" SETTING_BLANKS, name[length - 1]))
        length--;
    if (os_path_is_absolute(name))
        snprintf(path, OS_PATH_SIZE, "%.*s", length, name);
    else
        snprintf(path, OS_PATH_SIZE, "%s\\%.*s", os_start_directory(), length, name);
    return length ? path : NULL;
}

static HMODULE load(const char *path)
{
    wchar_t wide[OS_PATH_SIZE / 2], full[OS_PATH_SIZE / 2] = L"";
    char reason[ERROR_TEXT_SIZE];
    GetFullPathNameW(text_widen(path, wide, COUNT_OF(wide)), COUNT_OF(full), full, NULL);
    HMODULE library = LoadLibraryExW(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library && GetLastError() == ERROR_BAD_EXE_FORMAT)
        os_message("cannot load %s: it is not a %zu-bit DLL", path, 8 * sizeof(void *));
    else if (!library)
        os_message("cannot load %s: %s. Install an OpenCL driver, or set %s to its OpenCL.dll.",
                   path, text_of_last_error(reason), REAL_LIBRARY_VARIABLE);
    return library;
}

static bool refuse_tracer(HMODULE library, const char *path)
{
    if (!library || !GetProcAddress(library, "cltrace_version"))
        return false;
    os_message("ignoring %s: it is the tracer itself. %s names the real OpenCL.dll.", path,
               REAL_LIBRARY_VARIABLE);
    FreeLibrary(library);
    return true;
}

/* Threads that race here all get the same module. Waiting for one of them could deadlock with a
 * program that calls OpenCL from a DllMain. */
static void search(void *unused)
{
    (void)unused;
    char path[OS_PATH_SIZE];
    HMODULE library = NULL;
    if (!chosen_library(path) || refuse_tracer(library = load(path), path)) {
        library = load(system_library(path));
        if (refuse_tracer(library, path))
            library = NULL;
    }
    real_library = library;
    has_searched = true;
}

api_entry os_resolve(const char *name, uintptr_t site)
{
    (void)site;
    if (!has_searched)
        os_run_aside(search, NULL, NULL);
    return real_library ? os_module_function((uintptr_t)real_library, name) : NULL;
}

api_entry os_resolve_for_loader(const char *name, uintptr_t loader, bool is_passing_on)
{
    return is_passing_on ? NULL : os_module_function(loader, name);
}

/* The loader also asks the display adapters and the store's packages, so the registry's list alone
 * would mislead. */
void os_note_installed_drivers(uintptr_t loader)
{
    (void)loader;
}

/* Untraced, the program would not have started. Here the call fails and the program goes on. */
void os_missing_function(const struct call *call)
{
    static atomic_bool is_reported[FN_COUNT];
    if (atomic_exchange(&is_reported[call->function->id], true))
        return;
    struct os_errors errors = os_save_errors();
    wchar_t wide[OS_PATH_SIZE / 2] = L"";
    char path[OS_PATH_SIZE];
    if (real_library)
        GetModuleFileNameW(real_library, wide, COUNT_OF(wide));
    NOTE_WRITE(
        missing_function, [FIELD_missing_function_function] = field_text(call->function->name),
        [FIELD_missing_function_library] = field_text(text_narrow(wide, path, sizeof path)));
    if (real_library)
        os_message("%s has no %s; the call fails with CL_INVALID_OPERATION", path,
                   call->function->name);
    os_restore_errors(errors);
}
