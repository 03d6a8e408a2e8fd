#include "tools/cltrace/run/imports_windows.h"

#include <winternl.h>

enum { MAX_IMPORTS = 1024, ALLOCATION_STEP = 64 * 1024 };

/* Takes the place of the program's list of imports. */
struct import_table {
    uint64_t wanted[2], bound[2]; /* one function: a DLL that supplies none is not loaded */
    char path[WINDOWS_PATH_SIZE];
    IMAGE_IMPORT_DESCRIPTOR imports[MAX_IMPORTS];
};

static bool fetch(const struct image *image, uintptr_t address, void *bytes, size_t size)
{
    return ReadProcessMemory(image->process, (const void *)address, bytes, size, NULL);
}

static IMAGE_DATA_DIRECTORY *directories_of(struct image *image)
{
    return image->bits == 64 ? image->wide.OptionalHeader.DataDirectory
                             : image->narrow.OptionalHeader.DataDirectory;
}

bool image_read(struct image *image, HANDLE process)
{
    *image = (struct image){.process = process};
    PROCESS_BASIC_INFORMATION about = {0};
    NtQueryInformationProcess(process, ProcessBasicInformation, &about, sizeof about, NULL);
    uintptr_t image_base_field = (uintptr_t)about.PebBaseAddress + 2 * sizeof(void *);
    IMAGE_DOS_HEADER start;
    if (!fetch(image, image_base_field, &image->base, sizeof image->base) ||
        !fetch(image, image->base, &start, sizeof start))
        return false;
    image->headers = image->base + (uintptr_t)start.e_lfanew;
    if (!fetch(image, image->headers, &image->wide, sizeof image->wide))
        return false;
    image->bits = image->wide.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC ? 64 : 32;
    image->is_managed = directories_of(image)[IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].Size;
    return true;
}

/* Tables are named by 32-bit offsets from the image's base. 0 if there is no room. */
static DWORD allocate_after_image(const struct image *image, size_t size)
{
    DWORD first = image->wide.OptionalHeader.SizeOfImage / ALLOCATION_STEP + 1;
    for (DWORD offset = first * ALLOCATION_STEP; offset < MAXLONG; offset += ALLOCATION_STEP)
        if (VirtualAllocEx(image->process, (void *)(image->base + offset), size,
                           MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))
            return offset;
    return 0;
}

/* Where the headers do not say which memory the imports are bound in, as older Pascal linkers'
 * do not, Windows unlocks the section of the list. The list is about to leave that section. */
static void name_bound_memory(struct image *image)
{
    IMAGE_DATA_DIRECTORY *directories = directories_of(image);
    IMAGE_DATA_DIRECTORY *bound = &directories[IMAGE_DIRECTORY_ENTRY_IAT];
    const IMAGE_FILE_HEADER *file = &image->wide.FileHeader;
    uintptr_t sections =
        image->headers + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + file->SizeOfOptionalHeader;
    IMAGE_SECTION_HEADER section;
    for (size_t i = 0; i < file->NumberOfSections && !bound->VirtualAddress; i++)
        if (fetch(image, sections + i * sizeof section, &section, sizeof section) &&
            directories[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress - section.VirtualAddress <
                section.SizeOfRawData)
            *bound = (IMAGE_DATA_DIRECTORY){section.VirtualAddress, section.SizeOfRawData};
}

static bool store_headers(const struct image *image)
{
    void *headers = (void *)image->headers;
    size_t size = image->bits == 64 ? sizeof image->wide : sizeof image->narrow;
    DWORD protection;
    return VirtualProtectEx(image->process, headers, size, PAGE_READWRITE, &protection) &&
           WriteProcessMemory(image->process, headers, &image->wide, size, NULL) &&
           VirtualProtectEx(image->process, headers, size, protection, &protection);
}

/* Returns the length of the new list with its empty last entry, or 0. */
static DWORD copy_imports(struct image *image, struct import_table *table)
{
    DWORD old = directories_of(image)[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (DWORD i = 1; i < MAX_IMPORTS; i++) {
        IMAGE_IMPORT_DESCRIPTOR *import = &table->imports[i];
        if (old &&
            !fetch(image, image->base + old + (i - 1) * sizeof *import, import, sizeof *import))
            return 0;
        if (!import->Name)
            return i + 1;
    }
    SetLastError(ERROR_TOO_MANY_MODULES);
    return 0;
}

bool image_import_first(struct image *image, const char *ascii_path)
{
    struct import_table table = {0};
    DWORD count = copy_imports(image, &table);
    DWORD place = count ? allocate_after_image(image, sizeof table) : 0;
    if (!place)
        return false;
    const uint64_t first_by_number = UINT64_C(1) << (image->bits - 1) | 1;
    table.wanted[0] = table.bound[0] = first_by_number;
    lstrcpynA(table.path, ascii_path, sizeof table.path);
    table.imports[0] = (IMAGE_IMPORT_DESCRIPTOR){
        .OriginalFirstThunk = place + (DWORD)offsetof(struct import_table, wanted),
        .FirstThunk = place + (DWORD)offsetof(struct import_table, bound),
        .Name = place + (DWORD)offsetof(struct import_table, path)};

    name_bound_memory(image);
    IMAGE_DATA_DIRECTORY *directories = directories_of(image);
    directories[IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT] = (IMAGE_DATA_DIRECTORY){0};
    directories[IMAGE_DIRECTORY_ENTRY_IMPORT] =
        (IMAGE_DATA_DIRECTORY){place + (DWORD)offsetof(struct import_table, imports),
                               count * (DWORD)sizeof *table.imports};
    return WriteProcessMemory(image->process, (void *)(image->base + place), &table, sizeof table,
                              NULL) &&
           store_headers(image);
}
