#include "shim/os/posix/linker.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shim/os/posix/modules.h"

enum { MAX_DEPENDENCIES = 256, HIDDEN_VERSION = 0x8000 };

static atomic_size_t startup_count;

static const void *dynamic_table(const struct link_map *module, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            /* glibc relocates these in place unless the section is read-only. */
            ElfW(Addr) address = entry->d_un.d_ptr;
            return (const void *)(address < module->l_addr ? address + module->l_addr : address);
        }
    }
    return NULL;
}

/* Not strcmp: a sanitizer looks for its own while it starts, through the dlsym hook. */
static bool same_text(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

static api_entry symbol_if_named(const struct link_map *module, uint32_t index, const char *name)
{
    const ElfW(Sym) *symbol = (const ElfW(Sym) *)dynamic_table(module, DT_SYMTAB) + index;
    const char *names = dynamic_table(module, DT_STRTAB);
    const ElfW(Versym) *versions = dynamic_table(module, DT_VERSYM);
    if (symbol->st_shndx == SHN_UNDEF || !same_text(names + symbol->st_name, name) ||
        (versions && (versions[index] & HIDDEN_VERSION)))
        return NULL;
    api_entry entry = (api_entry)(module->l_addr + symbol->st_value);
    return ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ((api_entry(*)(void))entry)() : entry;
}

static api_entry find_by_gnu_hash(const struct link_map *module, const uint32_t *table,
                                  const char *name)
{
    uint32_t bucket_count = table[0], first_symbol = table[1], bloom_words = table[2], hash = 5381;
    const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)&table[4] + bloom_words);
    const uint32_t *hashes = buckets + bucket_count;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t stored = hashes[index - first_symbol];
        api_entry entry = (stored | 1) == (hash | 1) ? symbol_if_named(module, index, name) : NULL;
        if (entry || (stored & 1))
            return entry;
    }
    return NULL;
}

static api_entry find_in(const struct link_map *module, const char *name)
{
    if (module->l_ld == _DYNAMIC)
        return NULL;
    const uint32_t *table = dynamic_table(module, DT_GNU_HASH);
    if (table)
        return find_by_gnu_hash(module, table, name);
    /* The old kind of table is rare enough to be read from end to end. */
    table = dynamic_table(module, DT_HASH);
    api_entry entry = NULL;
    for (uint32_t index = 1; table && index < table[1] && !entry; index++)
        entry = symbol_if_named(module, index, name);
    return entry;
}

void elf_mark_startup_modules(void)
{
    if (startup_count)
        return;
    size_t count = 0;
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next)
        count++;
    startup_count = count;
}

/* Start-up modules are never unloaded, so this walk needs no lock. */
api_entry elf_find_in_startup_modules(const char *name)
{
    elf_mark_startup_modules();
    bool is_past_shim = false;
    api_entry entry = NULL;
    const struct link_map *module = _r_debug.r_map;
    for (size_t i = 0; i < startup_count && module && !entry; i++, module = module->l_next) {
        entry = is_past_shim ? find_in(module, name) : NULL;
        is_past_shim |= module->l_ld == _DYNAMIC;
    }
    return entry;
}

api_entry elf_next(const char *name)
{
    api_entry entry = elf_find_in_startup_modules(name);
    /* As a layer the shim comes after the C library. */
    for (const struct link_map *module = _r_debug.r_map; module && !entry; module = module->l_next)
        entry = find_in(module, name);
    return entry;
}

struct address_range elf_range(const struct dl_phdr_info *module)
{
    struct address_range range = {UINTPTR_MAX, 0};
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && start < range.start)
            range.start = start;
        if (segment->p_type == PT_LOAD && start + segment->p_memsz > range.end)
            range.end = start + segment->p_memsz;
    }
    return range;
}

/* A search that runs inside dl_iterate_phdr, whose lock keeps modules from being unloaded. */
struct search {
    uintptr_t address; /* of the module to start from */
    const char *name;
    api_entry (*find)(const struct link_map *module, const char *name);
    api_entry found;
    struct address_range range;
    const char *module_name;
};

static int search_if_inside(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    search->range = elf_range(info);
    if (!range_holds(search->range, search->address))
        return 0;
    search->module_name = info->dlpi_name;
    for (const struct link_map *module = _r_debug.r_map; module && search->find;
         module = module->l_next) {
        if (range_holds(search->range, (uintptr_t)module->l_ld))
            search->found = search->find(module, search->name);
    }
    return 1;
}

static api_entry search_from(uintptr_t address, const char *name,
                             api_entry (*find)(const struct link_map *module, const char *name))
{
    struct search search = {.address = address, .name = name, .find = find};
    modules_visit(search_if_inside, &search);
    return search.found;
}

static bool answers_to(const struct link_map *module, const char *needed)
{
    const char *names = dynamic_table(module, DT_STRTAB);
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SONAME && same_text(names + entry->d_un.d_val, needed))
            return true;
    }
    return same_text(basename(module->l_name), basename(needed));
}

static size_t enqueue_needed(const struct link_map **queue, size_t count, const char *needed)
{
    const struct link_map *module = _r_debug.r_map;
    while (module && !answers_to(module, needed))
        module = module->l_next;
    for (size_t i = 0; i < count; i++) {
        if (queue[i] == module)
            return count;
    }
    if (module && count < MAX_DEPENDENCIES)
        queue[count++] = module;
    return count;
}

static api_entry find_in_dependencies(const struct link_map *root, const char *name)
{
    const struct link_map *queue[MAX_DEPENDENCIES] = {root};
    for (size_t next = 0, count = 1; next < count; next++) {
        api_entry found = find_in(queue[next], name);
        if (found)
            return found;
        const char *names = dynamic_table(queue[next], DT_STRTAB);
        for (const ElfW(Dyn) *entry = queue[next]->l_ld; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == DT_NEEDED)
                count = enqueue_needed(queue, count, names + entry->d_un.d_val);
        }
    }
    return NULL;
}

static api_entry find_in_first_loader(const struct link_map *unused, const char *name)
{
    (void)unused;
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        if (find_in(module, "clGetPlatformIDs") && !find_in(module, "clIcdGetPlatformIDsKHR"))
            return find_in(module, name);
    }
    return NULL;
}

static api_entry find_in_latest_module(const struct link_map *unused, const char *name)
{
    (void)unused;
    api_entry latest = NULL;
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        api_entry entry = find_in(module, name);
        latest = entry ? entry : latest;
    }
    return latest;
}

static api_entry find_in_rival(const struct link_map *own, const char *name)
{
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        api_entry entry = module == own ? NULL : find_in(module, name);
        /* A driver that can only be used through a loader exports a few names for its sake. */
        if (entry &&
            (find_in(module, "clGetPlatformIDs") || !find_in(module, "clIcdGetPlatformIDsKHR")))
            return entry;
    }
    return NULL;
}

api_entry os_module_function(uintptr_t address, const char *name)
{
    return search_from(address, name, find_in);
}

api_entry elf_find_in_dependencies(uintptr_t address, const char *name)
{
    return search_from(address, name, find_in_dependencies);
}

api_entry elf_find_rival(api_entry entry, const char *name)
{
    return search_from((uintptr_t)entry, name, find_in_rival);
}

api_entry elf_find_in_first_loader(const char *name)
{
    return search_from((uintptr_t)_DYNAMIC, name, find_in_first_loader);
}

api_entry elf_find_in_latest_module(const char *name)
{
    return search_from((uintptr_t)_DYNAMIC, name, find_in_latest_module);
}

void elf_bind_imports_to(uintptr_t library)
{
    const struct link_map *shim = _r_debug.r_map;
    while (shim && shim->l_ld != _DYNAMIC)
        shim = shim->l_next;
    if (!shim)
        return;
    const ElfW(Sym) *symbols = dynamic_table(shim, DT_SYMTAB);
    const char *names = dynamic_table(shim, DT_STRTAB), *table = dynamic_table(shim, DT_JMPREL);
    size_t size = 0, step = sizeof(ElfW(Rel)), page_size = (size_t)getpagesize();
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_PLTRELSZ)
            size = entry->d_un.d_val;
        if (entry->d_tag == DT_PLTREL && entry->d_un.d_val == DT_RELA)
            step = sizeof(ElfW(Rela));
    }
    for (size_t at = 0; at < size; at += step) {
        const ElfW(Rel) *import = (const ElfW(Rel) *)(table + at);
        const ElfW(Sym) *symbol = &symbols[_ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)(import->r_info)];
        api_entry entry = os_module_function(library, names + symbol->st_name);
        uintptr_t slot = shim->l_addr + import->r_offset;
        if (entry &&
            mprotect((void *)(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) == 0)
            *(api_entry *)slot = entry;
    }
}

bool os_module_range(uintptr_t address, struct address_range *range)
{
    struct search search = {.address = address};
    bool found = modules_visit(search_if_inside, &search);
    *range = search.range;
    return found;
}

const char *elf_module_name(uintptr_t address)
{
    struct search search = {.address = address, .module_name = ""};
    modules_visit(search_if_inside, &search);
    return *search.module_name ? search.module_name : program_invocation_name;
}
