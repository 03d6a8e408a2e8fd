#include "tools/cltrace/help.h"

#include <stdlib.h>

void write_overview(struct writer *out)
{
    write_text(out, "Usage: cltrace COMMAND [OPTION]... [ARGUMENT]...\n"
                    "Records a program's OpenCL calls, and reads the trace.\n\n");
    for (const struct command *const *command = commands; *command; command++)
        write_format(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    write_text(out, "\n'cltrace COMMAND --help' lists a command's options, and 'cltrace --version' "
                    "gives the release.\n");
}

static void write_option(struct writer *out, const struct command_option *option)
{
    char *spelling = format_text("--%s %s", option->name, option->argument ? option->argument : "");
    if (option->letter)
        write_format(out, "  -%c, ", option->letter);
    else
        write_spaces(out, sizeof "  -x, " - 1);
    write_format(out, "%-18s %s\n", spelling, option->help);
    free(spelling);
}

void write_command_help(struct writer *out, const struct command *command)
{
    static const struct command_option help = {"help", 'h', NULL, "show this help"};
    write_format(out, "Usage: cltrace %s%s%s%s\n%s.\n\n", command->name,
                 command->option_count ? " [OPTION]..." : "", *command->operands ? " " : "",
                 command->operands, command->summary);
    for (size_t i = 0; i < command->option_count; i++)
        write_option(out, &command->options[i]);
    write_option(out, &help);
    if (command->details)
        write_format(out, "\n%s", command->details);
}
