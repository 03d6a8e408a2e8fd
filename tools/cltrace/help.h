/* The text of --help, made from the command table. */
#ifndef TOOLS_CLTRACE_HELP_H
#define TOOLS_CLTRACE_HELP_H

#include "tools/cltrace/command.h"

void write_overview(struct writer *out);
void write_command_help(struct writer *out, const struct command *command);

#endif
