/* Takes libdw's place in the fuzzer. No file that an input names is opened, no run waits for
 * libc's debug information to be unpacked, and every name needs escaping. */
#include <string.h>

#include "decoder/support/memory.h"
#include "decoder/symbols/debug_info.h"

static struct debug_info {
    const char *name;
} hostile = {"\033[2J\"\\\xff/name"};

struct debug_info *debug_info_open(const struct module *module, uint64_t traced_unix_ns)
{
    (void)traced_unix_ns;
    return module->build_id_size ? &hostile : NULL;
}

void debug_info_close(struct debug_info *info)
{
    (void)info;
}

void debug_info_describe(struct debug_info *info, uint64_t offset, struct symbol *symbol)
{
    if (offset & 1)
        symbol->function = duplicate(info->name, strlen(info->name));
    if (offset & 2) {
        symbol->file = info->name;
        symbol->line = 1;
    }
}
