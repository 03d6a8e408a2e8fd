#include "decoder/symbols/debug_info.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/read/file.h"
#include "decoder/support/memory.h"

/* The C++ runtime's, whose header is not C. It also reads Rust's usual mangling. */
char *demangle(const char *name, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

enum { LARGEST_PAGE = 64 << 10, NS_PER_SECOND = 1000000000 };

struct debug_info {
    Dwfl *session;
    Dwfl_Module *module;
};

/* Unlike dwfl_standard_find_debuginfo, this looks only under /usr/lib/debug and asks no server. */
static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};

static bool is_older_than(int file, uint64_t unix_ns)
{
    struct stat status;
    return fstat(file, &status) == 0 &&
           (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)status.st_mtim.tv_nsec <=
               unix_ns;
}

/* Free Pascal's programs have no build id. For those, an unchanged file of that size will do. */
static bool is_same_build(Dwfl_Module *found, const struct module *module, bool is_unchanged)
{
    const unsigned char *build_id;
    GElf_Addr address;
    int size = dwfl_module_build_id(found, &build_id, &address);
    if (size > 0)
        return (size_t)size == module->build_id_size &&
               memcmp(build_id, module->build_id, module->build_id_size) == 0;
    Dwarf_Addr end = 0;
    dwfl_module_info(found, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    return module->build_id_size == 0 && is_unchanged &&
           module->end - module->bias - end < LARGEST_PAGE;
}

struct debug_info *debug_info_open(const struct module *module, uint64_t traced_unix_ns)
{
    const char *reason;
    int file = file_open_regular(module->path, &reason);
    if (file < 0)
        return NULL;
    bool is_unchanged = is_older_than(file, traced_unix_ns);
    struct debug_info *info = allocate(1, sizeof *info);
    info->session = dwfl_begin(&callbacks);
    info->module = dwfl_report_elf(info->session, module->path, module->path, file, 0, true);
    if (!info->module)
        close(file);
    else if (dwfl_report_end(info->session, NULL, NULL) == 0 &&
             is_same_build(info->module, module, is_unchanged))
        return info;
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    if (info)
        dwfl_end(info->session);
    free(info);
}

static char *readable_name(const char *symbol)
{
    char *name = duplicate(symbol, strcspn(symbol, "@"));
    /* A plain name such as `f` would be taken for a mangled type. */
    char *demangled = strncmp(name, "_Z", 2) == 0 ? demangle(name, NULL, NULL, NULL) : NULL;
    if (!demangled)
        return name;
    free(name);
    return demangled;
}

/* dwfl_module_getsrc gives code without lines those of its neighbour, and needs .debug_aranges,
 * which clang does not write. */
static Dwarf_Line *find_line(Dwfl_Module *module, uint64_t offset)
{
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        if (dwarf_haspc(unit, offset - bias) > 0)
            return dwarf_getsrc_die(unit, offset - bias);
    }
    return NULL;
}

void debug_info_describe(struct debug_info *info, uint64_t offset, struct symbol *symbol)
{
    GElf_Off inside = 0;
    GElf_Sym entry;
    const char *name =
        dwfl_module_addrinfo(info->module, offset, &inside, &entry, NULL, NULL, NULL);
    /* In a stripped library, the nearest label without a size can be megabytes away. */
    if (name && *name && (entry.st_size > 0 || GELF_ST_TYPE(entry.st_info) == STT_FUNC)) {
        symbol->function = readable_name(name);
        symbol->function_offset = inside;
    }
    Dwarf_Line *line = find_line(info->module, offset);
    int number = 0;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    if (file && dwarf_lineno(line, &number) == 0 && number > 0) {
        symbol->file = file;
        symbol->line = (unsigned)number;
    }
}
