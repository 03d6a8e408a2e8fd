#include "tools/cltrace/command.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "decoder/support/nearest.h"
#include "decoder/support/progress.h"
#include "tools/cltrace/help.h"

/* getopt_long's code for an option without a letter is this plus its position. */
enum { FIRST_LONG_CODE = 256, PARSED = -1 };

const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "tools/cltrace/commands.def"
#undef COMMAND
    NULL};

const char *option_value(const struct invocation *invocation, size_t position)
{
    for (size_t i = invocation->given.count; i-- > 0;)
        if (invocation->given.items[i].position == position)
            return invocation->given.items[i].value;
    return NULL;
}

bool option_given(const struct invocation *invocation, size_t position)
{
    return option_value(invocation, position) != NULL;
}

bool parse_count(const char *text, size_t *count)
{
    char *end;
    errno = 0;
    long number = strtol(text, &end, 10);
    *count = (size_t)number;
    return !errno && !*end && number > 0;
}

int usage_error(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "cltrace %s: ", command->name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee 'cltrace %s --help'.\n", command->name);
    va_end(arguments);
    return command->trouble_status ? command->trouble_status : STATUS_TROUBLE;
}

static int option_code(const struct command *command, size_t position)
{
    char letter = command->options[position].letter;
    return letter ? letter : FIRST_LONG_CODE + (int)position;
}

/* The option count when no option has this code. */
static size_t option_position(const struct command *command, int code)
{
    size_t position = 0;
    while (position < command->option_count && option_code(command, position) != code)
        position++;
    return position;
}

static struct option *long_options(const struct command *command)
{
    struct option *options = allocate(command->option_count + 2, sizeof *options);
    options[0] = (struct option){"help", no_argument, NULL, 'h'};
    for (size_t i = 0; i < command->option_count; i++) {
        int has_arg = command->options[i].argument ? required_argument : no_argument;
        options[i + 1] =
            (struct option){command->options[i].name, has_arg, NULL, option_code(command, i)};
    }
    return options;
}

static char *short_options(const struct command *command)
{
    char *letters = allocate(2 * command->option_count + sizeof "+:h", 1);
    char *next = letters;
    if (command->runs_program)
        *next++ = '+';
    *next++ = ':';
    *next++ = 'h';
    for (size_t i = 0; i < command->option_count; i++) {
        if (!command->options[i].letter)
            continue;
        *next++ = command->options[i].letter;
        if (command->options[i].argument)
            *next++ = ':';
    }
    return letters;
}

static int refuse_long_option(const struct command *command, const char *word)
{
    const char *name = word + strspn(word, "-");
    struct nearest nearest = nearest_start(name, strcspn(name, "="));
    nearest_offer(&nearest, "help");
    for (size_t i = 0; i < command->option_count; i++)
        nearest_offer(&nearest, command->options[i].name);
    if (nearest.best)
        return usage_error(command, "unknown option '%s'; did you mean '--%s'?", word,
                           nearest.best);
    return usage_error(command, "unknown option '%s'", word);
}

static int refuse_option(const struct command *command, const char *word)
{
    size_t position = option_position(command, optopt);
    if (position == command->option_count)
        return optopt ? usage_error(command, "unknown option '-%c'", optopt)
                      : refuse_long_option(command, word);
    const struct command_option *option = &command->options[position];
    if (option->argument)
        return usage_error(command, "--%s needs %s", option->name, option->argument);
    return usage_error(command, "--%s takes no value", option->name);
}

static int parse_options(struct invocation *invocation, int argc, char **argv)
{
    const struct command *command = invocation->command;
    struct option *names = long_options(command);
    char *letters = short_options(command);
    int status = PARSED;
    int code;
    while (status == PARSED && (code = getopt_long(argc, argv, letters, names, NULL)) != -1) {
        if (code == 'h') {
            write_command_help(invocation->out, command);
            status = 0;
        } else if (code == '?' || code == ':') {
            status = refuse_option(command, argv[optind - 1]);
        } else {
            *VECTOR_PUSH(invocation->given) =
                (struct given_option){option_position(command, code), optarg ? optarg : ""};
        }
    }
    free(letters);
    free(names);
    return status;
}

static int run_with_operands(struct invocation *invocation, char **operands, size_t count)
{
    const struct command *command = invocation->command;
    if (count < command->min_operands)
        return usage_error(command, "expected %s", command->operands);
    if (count > command->max_operands)
        return usage_error(command, "'%s' is one argument too many",
                           operands[command->max_operands]);
    invocation->operands = operands;
    invocation->operand_count = count;
    /* A program that is run has the terminal to itself. */
    if (!command->runs_program)
        progress_start();
    return command->run(invocation);
}

int run_command_line(const struct command *command, int argc, char **argv, struct writer *out)
{
    struct invocation invocation = {.command = command, .out = out};
    int status = parse_options(&invocation, argc, argv);
    if (status == PARSED)
        status = run_with_operands(&invocation, argv + optind, (size_t)(argc - optind));
    free(invocation.given.items);
    return status;
}
