#include "shim/os/posix/checkers.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

#include "shim/os/posix/linker.h"

extern void thread_sanitizer(void) __asm__("__tsan_init") __attribute__((weak));

bool is_under_valgrind;

void checkers_prepare(void)
{
    const char *preloads = getenv("LD_PRELOAD");
    is_under_valgrind = preloads && strstr(preloads, "/vgpreload_core-");
    /* It sees the shim's memcpy but not its atomics, and so would report races. Its functions also
     * crash on a new thread, where the shim's start routine can run before its own. */
    if (thread_sanitizer)
        elf_bind_imports_to((uintptr_t)gnu_get_libc_version);
}
