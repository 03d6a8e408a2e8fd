/* Symbols through Windows' own dbghelp: exports always, and more where a PDB lies beside the DLL.
 */
#include "decoder/symbols/debug_info.h"

#include <stdlib.h>

#include "decoder/support/memory.h"
#include "decoder/support/system_windows.h"

#include <dbghelp.h>

/* Its address is the handle by which dbghelp knows it. */
struct debug_info {
    DWORD64 base;
    VECTOR(char *) files;
};

/* Merely opening a network path that a trace names would send the user's credentials there. */
static bool is_on_a_drive(const char *path)
{
    return path[0] && path[1] == ':' && path[2] == '\\';
}

static bool is_the_traced_build(struct debug_info *info, const struct module *module)
{
    IMAGEHLP_MODULE64 found = {.SizeOfStruct = sizeof found};
    if (!SymGetModuleInfo64(info, info->base, &found))
        return false;
    const DWORD build[] = {found.TimeDateStamp, found.ImageSize};
    return module->build_id_size == sizeof build &&
           memcmp(module->build_id, build, sizeof build) == 0;
}

struct debug_info *debug_info_open(const struct module *module, uint64_t traced_unix_ns)
{
    (void)traced_unix_ns;
    if (!is_on_a_drive(module->path))
        return NULL;
    struct debug_info *info = allocate(1, sizeof *info);
    char *folder = duplicate(module->path, (size_t)(strrchr(module->path, '\\') - module->path));
    SymSetOptions(SYMOPT_UNDNAME | SYMOPT_LOAD_LINES | SYMOPT_IGNORE_CVREC | SYMOPT_SECURE |
                  SYMOPT_IGNORE_NT_SYMPATH | SYMOPT_FAIL_CRITICAL_ERRORS | SYMOPT_NO_PROMPTS |
                  SYMOPT_INCLUDE_32BIT_MODULES);
    /* These would make the search path name further places, or a symbol server. */
    if (!strpbrk(folder, ";*") && SymInitialize(info, folder, FALSE))
        info->base = SymLoadModuleEx(info, NULL, module->path, NULL, module->bias, 0, NULL, 0);
    free(folder);
    if (info->base && is_the_traced_build(info, module))
        return info;
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    SymCleanup(info);
    for (size_t i = 0; i < info->files.count; i++)
        free(info->files.items[i]);
    free(info->files.items);
    free(info);
}

void debug_info_describe(struct debug_info *info, uint64_t offset, struct symbol *symbol)
{
    SYMBOL_INFO_PACKAGE function = {.si.SizeOfStruct = sizeof function.si,
                                    .si.MaxNameLen = MAX_SYM_NAME};
    DWORD64 into_function = 0;
    if (SymFromAddr(info, info->base + offset, &into_function, &function.si)) {
        symbol->function = format_text("%s", function.si.Name);
        symbol->function_offset = into_function;
    }
    IMAGEHLP_LINE64 line = {.SizeOfStruct = sizeof line};
    DWORD into_line = 0;
    if (SymGetLineFromAddr64(info, info->base + offset, &into_line, &line)) {
        symbol->file = *VECTOR_PUSH(info->files) = format_text("%s", line.FileName);
        symbol->line = line.LineNumber;
    }
}
