#include "decoder/api/names.h"
#include "decoder/doctor/places.h"
#include "decoder/support/system_windows.h"

/* A file mapped as a resource, which runs none of its code, whatever its word size. */
struct image {
    const char *base;
    DWORD size;
};

/* NULL unless that many bytes lie inside the image. */
static const void *at(struct image image, uint64_t offset, size_t size)
{
    return offset && offset + size <= image.size ? image.base + offset : NULL;
}

static void mark(bool *marks, struct image image, uint64_t name_offset)
{
    const char *name = at(image, name_offset, 1);
    if (!name || name[0] != 'c' || !memchr(name, '\0', image.size - (size_t)name_offset))
        return;
    const struct api_function *function = function_named(name);
    if (function)
        marks[function->id] = true;
}

static void read_exports(struct binary *binary, struct image image, DWORD offset)
{
    const IMAGE_EXPORT_DIRECTORY *exports = at(image, offset, sizeof *exports);
    const DWORD *name = NULL;
    for (uint64_t i = 0;
         exports && i < exports->NumberOfNames &&
         (name = at(image, exports->AddressOfNames + i * sizeof *name, sizeof *name));
         i++)
        mark(binary->exports, image, *name);
}

static void read_imports(struct binary *binary, struct image image, uint64_t offset)
{
    size_t width = binary->bits / 8;
    for (const IMAGE_IMPORT_DESCRIPTOR *dll; (dll = at(image, offset, sizeof *dll)) && dll->Name;
         offset += sizeof *dll) {
        uint64_t next = dll->OriginalFirstThunk ? dll->OriginalFirstThunk : dll->FirstThunk;
        for (const DWORD *entry; (entry = at(image, next, width)) && *entry; next += width)
            mark(binary->imports, image, (uint64_t)*entry + offsetof(IMAGE_IMPORT_BY_NAME, Name));
    }
}

void binary_read(struct binary *binary, const char *path)
{
    const uintptr_t resource_tags = 3;
    char full[WINDOWS_PATH_SIZE] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    HMODULE module = LoadLibraryExA(full, NULL, LOAD_LIBRARY_AS_IMAGE_RESOURCE);
    if (!module)
        return;
    const char *base = (const char *)((uintptr_t)module & ~resource_tags);
    const IMAGE_NT_HEADERS32 *narrow =
        (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_NT_HEADERS64 *wide = (const void *)narrow;
    binary->bits = narrow->OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC ? 64 : 32;
    binary->is_foreign = binary->bits != 8 * sizeof(void *);
    const IMAGE_DATA_DIRECTORY *directories = binary->bits == 64
                                                  ? wide->OptionalHeader.DataDirectory
                                                  : narrow->OptionalHeader.DataDirectory;
    struct image image = {base, narrow->OptionalHeader.SizeOfImage};
    read_exports(binary, image, directories[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
    read_imports(binary, image, directories[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    FreeLibrary(module);
}
