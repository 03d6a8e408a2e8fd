#include "shim/os/windows/modules.h"

#include <stdatomic.h>
#include <windows.h>
#include <winternl.h>

#include "cltrace/hash.h"
#include "shim/os/os.h"
#include "shim/os/windows/wine.h"
#include "shim/record/note.h"

enum { MAX_MODULES = 4096 };

typedef void NTAPI dll_listener(ULONG reason, const void *data, void *context);
typedef NTSTATUS NTAPI dll_subscriber(ULONG flags, dll_listener *listener, void *context,
                                      void **cookie);

static atomic_bool has_changed = true, is_refreshing;

/* Guarded by is_refreshing. */
static struct {
    size_t count;
    struct noted {
        uintptr_t start;
        uint64_t name_hash;
    } modules[MAX_MODULES];
    char path[OS_PATH_SIZE];
} known;

static const IMAGE_NT_HEADERS *headers_of(uintptr_t start)
{
    return (const void *)(start + (uintptr_t)((const IMAGE_DOS_HEADER *)start)->e_lfanew);
}

bool os_module_range(uintptr_t address, struct address_range *range)
{
    MEMORY_BASIC_INFORMATION region;
    DWORD last_error = GetLastError();
    bool is_module =
        VirtualQuery((const void *)address, &region, sizeof region) && region.Type == MEM_IMAGE;
    SetLastError(last_error);
    if (is_module) {
        range->start = (uintptr_t)region.AllocationBase;
        range->end = range->start + headers_of(range->start)->OptionalHeader.SizeOfImage;
    }
    return is_module;
}

api_entry os_module_function(uintptr_t address, const char *name)
{
    struct address_range module;
    if (!os_module_range(address, &module))
        return NULL;
    DWORD last_error = GetLastError();
    api_entry entry = (api_entry)GetProcAddress((HMODULE)module.start, name);
    wine_prefer_tracer();
    SetLastError(last_error);
    return entry;
}

static bool remember(struct noted module)
{
    size_t place = 0;
    while (place < known.count && known.modules[place].start != module.start)
        place++;
    if (place == MAX_MODULES ||
        (place < known.count && known.modules[place].name_hash == module.name_hash))
        return false;
    known.count += place == known.count;
    known.modules[place] = module;
    return true;
}

static void note_if_new(const LDR_DATA_TABLE_ENTRY *module)
{
    const UNICODE_STRING *name = &module->FullDllName;
    struct address_range range;
    if (!os_is_readable((uintptr_t)name->Buffer) ||
        !remember(
            (struct noted){(uintptr_t)module->DllBase, trace_hash(name->Buffer, name->Length)}) ||
        !os_module_range((uintptr_t)module->DllBase, &range))
        return;
    int length = WideCharToMultiByte(CP_UTF8, 0, name->Buffer, name->Length / sizeof(wchar_t),
                                     known.path, sizeof known.path, NULL, NULL);
    /* The pair by which symbol servers know a build. */
    const IMAGE_NT_HEADERS *headers = headers_of(range.start);
    const DWORD build[] = {headers->FileHeader.TimeDateStamp, headers->OptionalHeader.SizeOfImage};
    NOTE_WRITE(module, [FIELD_module_path] = field_bytes(known.path, (size_t)length),
               [FIELD_module_start] = field_number(range.start),
               [FIELD_module_end] = field_number(range.end),
               [FIELD_module_bias] = field_number(range.start),
               [FIELD_module_build_id] = field_bytes(build, sizeof build),
               [FIELD_module_is_tracer] = field_number(range_holds(range, (uintptr_t)&known)));
}

/* The list can change during the walk, which then ends early and is made again. */
static void note_new_modules(void *unused)
{
    (void)unused;
    const LIST_ENTRY *head = &NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList;
    const LIST_ENTRY *link = head->Flink;
    for (size_t i = 0; i < MAX_MODULES && link != head && os_is_readable((uintptr_t)link); i++) {
        note_if_new(CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks));
        link = link->Flink;
    }
}

void modules_refresh(void)
{
    static _Alignas(16) char stack[OS_ASIDE_STACK_SIZE];
    if (!has_changed || atomic_exchange(&is_refreshing, true))
        return;
    has_changed = false;
    os_run_aside(note_new_modules, NULL, stack + sizeof stack);
    is_refreshing = false;
}

/* It runs inside the loader, where calling any other module is unsafe. */
static void NTAPI on_dll_change(ULONG reason, const void *data, void *context)
{
    (void)reason, (void)data, (void)context;
    has_changed = true;
}

void modules_watch(void)
{
    dll_subscriber *subscribe = (dll_subscriber *)(api_entry)GetProcAddress(
        GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification");
    void *cookie;
    if (subscribe)
        subscribe(0, on_dll_change, NULL, &cookie);
    has_changed = true;
}
