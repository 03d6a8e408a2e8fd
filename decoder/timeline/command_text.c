#include "decoder/timeline/command_text.h"

#include <string.h>

#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

void write_command_name(struct writer *out, const struct device_command *command)
{
    static const char prefix[] = "clEnqueue";
    const char *name = command->function->name;
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    write_escaped_text(out, command->kind == COMMAND_KERNEL ? command->kernel : name);
}

static void write_sizes(struct writer *out, const char *label, const uint64_t *sizes,
                        unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        write_text(out, i ? "x" : label);
        write_unsigned(out, sizes[i]);
    }
}

void write_command_work(struct writer *out, const struct device_command *command)
{
    if (command->kind == COMMAND_KERNEL && command->dimensions) {
        write_sizes(out, "global ", command->global, command->dimensions);
        write_sizes(out, ", local ", command->local, command->local[0] ? command->dimensions : 0);
        return;
    }
    write_text(out, command_kind_name(command->kind));
    if (command->bytes) {
        write_text(out, ", ");
        write_size(out, command->bytes, 0);
    }
}
