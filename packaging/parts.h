/* The parts of the man page and the completions that come from the command and setting tables. */
#ifndef PACKAGING_PARTS_H
#define PACKAGING_PARTS_H

#include "tools/cltrace/command.h"

void write_man_title(struct writer *out);
void write_man_commands(struct writer *out);
void write_man_settings(struct writer *out);
void write_bash_commands(struct writer *out);
void write_bash_cases(struct writer *out);
void write_zsh_commands(struct writer *out);
void write_zsh_cases(struct writer *out);

#endif
