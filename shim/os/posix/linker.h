/* Finds symbols by reading the loaded modules. Unlike dlsym this leaves dlerror alone, cannot
 * deadlock with a constructor that waits for another thread, and works before dlsym is found. */
#ifndef SHIM_OS_POSIX_LINKER_H
#define SHIM_OS_POSIX_LINKER_H

#include <link.h>

#include "shim/os/os.h"

/* The modules loaded so far are the global ones. Only the first call counts. */
void elf_mark_startup_modules(void);

/* The definition that one of the shim's C library exports hides. */
api_entry elf_next(const char *name);
#define NEXT(name) NEXT_AS(name, name)
#define NEXT_AS(name, prototype)                         \
    ({                                                   \
        static _Atomic api_entry next_##name;            \
        if (!next_##name)                                \
            next_##name = elf_next(#name);               \
        (__typeof__(prototype) *)(api_entry)next_##name; \
    })

/* Each of these passes over the shim, and gives NULL when it finds nothing. */
api_entry elf_find_in_startup_modules(const char *name);
/* In the module at this address and in what it needs, breadth first. */
api_entry elf_find_in_dependencies(uintptr_t address, const char *name);
/* Another module's definition, which a program could be bound to in place of this one. */
api_entry elf_find_rival(api_entry entry, const char *name);
api_entry elf_find_in_first_loader(const char *name);
api_entry elf_find_in_latest_module(const char *name);

/* Makes the shim's own calls go straight to the module at this address, past any interposer. */
void elf_bind_imports_to(uintptr_t library);

/* The module's name as the dynamic linker's messages give it. */
const char *elf_module_name(uintptr_t address);
struct address_range elf_range(const struct dl_phdr_info *module);

#endif
