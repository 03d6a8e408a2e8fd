/* What a command is. Its one description feeds the option parser and the help. */
#ifndef TOOLS_CLTRACE_COMMAND_H
#define TOOLS_CLTRACE_COMMAND_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "decoder/output/writer.h"
#include "decoder/support/memory.h"

enum { STATUS_TROUBLE = 2, ANY_NUMBER = INT_MAX };

struct command_option {
    const char *name;
    char letter;          /* 0 for none */
    const char *argument; /* its name in the help; NULL for a switch */
    const char *help;
};

// clang-format off
#define JSON_OPTION {"json", 0, NULL, "write JSON instead of text"}
// clang-format on

struct given_option {
    size_t position;   /* in the command's table */
    const char *value; /* "" for a switch */
};

struct invocation {
    const struct command *command;
    VECTOR(struct given_option) given; /* in order, with repeats */
    char **operands;                   /* ends with NULL */
    size_t operand_count;
    struct writer *out; /* standard output; main closes it and reports a failed write */
};

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const char *details; /* whole lines that end its help, or NULL */
    const struct command_option *options;
    size_t option_count;
    size_t min_operands, max_operands;
    bool runs_program;  /* options end at the first operand */
    int trouble_status; /* where it is not STATUS_TROUBLE */
    int (*run)(const struct invocation *invocation);
};

#define COMMAND(name) extern const struct command name##_command;
#include "tools/cltrace/commands.def"
#undef COMMAND

/* Ends with NULL. */
extern const struct command *const commands[];

/* The last value given for the option at this position of the table, or NULL. */
const char *option_value(const struct invocation *invocation, size_t position);
bool option_given(const struct invocation *invocation, size_t position);
/* False unless it is a number above 0. */
bool parse_count(const char *text, size_t *count);

/* Says what is wrong with the command line and where the help is. Returns the exit status. */
int usage_error(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Parses the words after "cltrace", runs the command and returns the exit status. */
int run_command_line(const struct command *command, int argc, char **argv, struct writer *out);

#endif
